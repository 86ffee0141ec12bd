add_executable(gpu-atlas command_line.cpp)
target_link_libraries(gpu-atlas PRIVATE atlas_cli)
add_dependencies(gpu-atlas atlas_activity atlas_derived_files atlas_kernels atlas_libraries atlas_preload atlas_runtime
    gpu-atlas-draw gpu-atlas-nvrtc gpu-atlas-worker)

find_package(Fontconfig REQUIRED)
add_executable(gpu-atlas-window window.cpp window_system.cpp)
target_link_libraries(gpu-atlas-window PRIVATE atlas_cli atlas_gui Fontconfig::Fontconfig)
add_dependencies(gpu-atlas-window gpu-atlas)

add_executable(gpu-atlas-draw draw.cpp)
target_link_libraries(gpu-atlas-draw PRIVATE Qt6::Qml)

add_executable(gpu-atlas-nvrtc nvrtc.cpp)
target_link_libraries(gpu-atlas-nvrtc PRIVATE ${CMAKE_DL_LIBS})

# The worker is copied alone to other machines, so it carries the device table, and needs only the C library.
function(toml_literal file result)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    set(${result} "Toml::parse(R\"toml(${text})toml\", {\"${name}\", 1})" PARENT_SCOPE)
endfunction()
toml_literal(${PROJECT_SOURCE_DIR}/resources/architectures.toml architectures)
file(GLOB device_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/devices/*.toml)
foreach(file IN LISTS device_files)
    toml_literal(${file} device)
    string(APPEND devices "${device},\n")
endforeach()
configure_file(../worker/built_in_devices.cpp.in built_in_devices.cpp @ONLY)
add_executable(gpu-atlas-worker worker.cpp ${CMAKE_CURRENT_BINARY_DIR}/built_in_devices.cpp)
set_target_properties(gpu-atlas-worker PROPERTIES ATLAS_STANDALONE ON)
target_link_libraries(gpu-atlas-worker PRIVATE atlas_worker)
target_link_options(gpu-atlas-worker PRIVATE -static-libgcc -static-libstdc++ LINKER:--exclude-libs,ALL,--gc-sections)

add_executable(derive_files derive_files.cpp)
target_link_libraries(derive_files PRIVATE atlas_cli)
set_target_properties(derive_files PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# An index that the pages have outgrown is ignored, so it need not depend on them.
add_custom_command(OUTPUT ${ATLAS_DATA_DIR}/search.index gpu-atlas.1 completion.bash
    COMMAND derive_files ${ATLAS_DATA_DIR} DEPENDS derive_files VERBATIM)
add_custom_target(atlas_derived_files DEPENDS ${ATLAS_DATA_DIR}/search.index)
