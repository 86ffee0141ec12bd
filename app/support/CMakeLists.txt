find_package(tomlplusplus REQUIRED)
find_package(muparser REQUIRED)

add_library(atlas_support STATIC
    axis.cpp diff.cpp folder.cpp formula.cpp number_format.cpp palette.cpp parameters.cpp problem.cpp source_region.cpp
    suggestions.cpp text.cpp text_file.cpp text_template.cpp toml.cpp)
target_link_libraries(atlas_support PRIVATE tomlplusplus::tomlplusplus muparser::muparser)
