add_library(atlas_model STATIC
    check.cpp check_kernels.cpp content.cpp content_reading.cpp document.cpp installation.cpp json_store.cpp
    navigator.cpp pack.cpp playlist.cpp progress.cpp run_overlay.cpp sealed_file.cpp step_cursor.cpp
    stored_index.cpp
    export/book.cpp export/edition.cpp export/site.cpp export/text_forms.cpp
    html/calculator_card.cpp html/html.cpp html/list_pages.cpp html/neighbour_map.cpp html/page.cpp html/path.cpp)
target_link_libraries(atlas_model PUBLIC atlas_diagram atlas_glossary atlas_lab)
set_source_files_properties(export/edition.cpp PROPERTIES COMPILE_DEFINITIONS ATLAS_VERSION="${PROJECT_VERSION}")
