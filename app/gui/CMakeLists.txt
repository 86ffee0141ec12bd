find_path(ATLAS_KATEX_DIR katex.min.js PATHS /usr/share /usr/local/share PATH_SUFFIXES javascript/katex katex REQUIRED)
file(CREATE_LINK ${ATLAS_KATEX_DIR} ${ATLAS_DATA_DIR}/katex SYMBOLIC)

pkg_check_modules(qpdf REQUIRED IMPORTED_TARGET GLOBAL libqpdf)
find_library(ATLAS_QSCINTILLA NAMES qscintilla2_qt6 qscintilla2-qt6 REQUIRED)

add_library(atlas_gui STATIC
    contents_tree.cpp device_choice.cpp file_dialogs.cpp flow_layout.cpp main_window.cpp main_window_files.cpp
    main_window_menu.cpp page_pane.cpp parameter_bar.cpp search_box.cpp startup.cpp theme.cpp top_bar.cpp view_state.cpp
    widgets.cpp
    code/code_panel.cpp code/listings.cpp code/run_form.cpp code/source_editor.cpp code/stepper.cpp code/trial_html.cpp
    code/trial_panel.cpp code/warp_view.cpp
    diagram/diagram_stage.cpp diagram/image_export.cpp diagram/tour_bar.cpp
    lab/chart_data.cpp lab/chart_export.cpp lab/chart_sheet.cpp lab/diff_view.cpp lab/lab_chart.cpp lab/lab_menu.cpp
    lab/lab_panel.cpp lab/lab_runner.cpp lab/run_pictures.cpp lab/run_report.cpp lab/warp_pictures.cpp
    lab/why_picture.cpp
    teaching/connections.cpp teaching/pack_watcher.cpp teaching/pdf_book.cpp teaching/playlist_editor.cpp
    teaching/presenter.cpp teaching/veil.cpp
    web/web_pane.cpp web/web_profile.cpp)
set_target_properties(atlas_gui PROPERTIES AUTOMOC ON)

target_link_libraries(atlas_gui PUBLIC
    atlas_model ${ATLAS_QSCINTILLA} Qt6::Concurrent Qt6::Widgets Qt6::Charts Qt6::Svg Qt6::WebEngineWidgets
    PRIVATE PkgConfig::qpdf)

add_executable(gpu-atlas-window main.cpp)
target_link_libraries(gpu-atlas-window PRIVATE atlas_gui atlas_command_line)
add_dependencies(gpu-atlas-window gpu-atlas)
