pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3)
find_package(cereal REQUIRED)
find_library(ATLAS_CMARK_EXTENSIONS cmark-gfm-extensions HINTS ${cmark_LIBRARY_DIRS} REQUIRED)

add_library(atlas_glossary STATIC
    body_html.cpp body_markdown.cpp body_text.cpp glossary.cpp highlight.cpp markdown.cpp page_body.cpp page_file.cpp
    page_image.cpp page_names.cpp plain_maths.cpp
    search/database.cpp search/full_text.cpp search/index_image.cpp search/search_index.cpp search/vocabulary.cpp
    search/words.cpp)
target_link_libraries(atlas_glossary
    PUBLIC atlas_hardware PRIVATE ${ATLAS_CMARK_EXTENSIONS} PkgConfig::cmark PkgConfig::sqlite cereal::cereal)
