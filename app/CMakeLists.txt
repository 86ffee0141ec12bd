# Each folder is a library. It may include only the folders that it USES, and theirs: the build checks that.
include(library.cmake)

find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(muparser REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_path(ATLAS_TOML_HEADERS toml++/toml.h REQUIRED)
find_path(ATLAS_HIGHWAY_HEADERS hwy/highway.h REQUIRED)
pkg_check_modules(cmark REQUIRED IMPORTED_TARGET GLOBAL libcmark-gfm)
find_library(ATLAS_CMARK_EXTENSIONS cmark-gfm-extensions HINTS ${cmark_LIBRARY_DIRS} REQUIRED)
pkg_check_modules(qpdf REQUIRED IMPORTED_TARGET GLOBAL libqpdf)
find_library(ATLAS_QSCINTILLA NAMES qscintilla2_qt6 qscintilla2-qt6 REQUIRED)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
find_library(ATLAS_STATIC_UTF8PROC NAMES libutf8proc.a utf8proc HINTS ${utf8proc_LIBRARY_DIRS} REQUIRED)
find_library(ATLAS_CSV csv REQUIRED)
find_library(ATLAS_STATIC_SECCOMP NAMES libseccomp.a seccomp REQUIRED)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET GLOBAL fftw3 fftw3f)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET GLOBAL openblas)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET GLOBAL libzip)
find_package(ZLIB REQUIRED)
find_library(ATLAS_STATIC_ZLIB NAMES libz.a z REQUIRED)
find_path(ATLAS_KATEX_DIR katex.min.js PATHS /usr/share /usr/local/share PATH_SUFFIXES javascript/katex katex REQUIRED)
file(CREATE_LINK ${ATLAS_KATEX_DIR} ${ATLAS_DATA_DIR}/katex SYMBOLIC)

# The engine, which has no Qt. It is all that a worker, or a user's program, loads.
atlas_library(support LINKS nlohmann_json::nlohmann_json cereal::cereal)
atlas_library(hardware USES support)
atlas_library(ptx USES support)
atlas_library(sim USES hardware ptx LINKS Threads::Threads)
atlas_library(timing USES sim)
atlas_library(launch USES timing)
atlas_library(device USES launch)
atlas_library(runtime SHARED USES device LINKS ${CMAKE_DL_LIBS} ${ATLAS_STATIC_SECCOMP})
atlas_library(libraries SHARED USES launch LINKS ${CMAKE_DL_LIBS} PkgConfig::fftw PkgConfig::openblas)
atlas_library(cuda USES hardware ptx LINKS ${CMAKE_DL_LIBS})
atlas_library(activity SHARED USES cuda LINKS ${CMAKE_DL_LIBS})
atlas_library(preload SHARED USES support LINKS ${CMAKE_DL_LIBS})
atlas_library(worker USES cuda device)

# What there is to read, which has no Qt either.
atlas_library(formula USES support LINKS muparser::muparser)
atlas_library(calculator USES formula hardware)
atlas_library(diagram USES formula hardware)
atlas_library(machine USES diagram launch)
atlas_library(profile USES launch LINKS ${ATLAS_CSV})
atlas_library(glossary USES formula hardware LINKS ${ATLAS_CMARK_EXTENSIONS} PkgConfig::cmark PkgConfig::sqlite)

# What starts processes or keeps the user's files, with QtCore.
atlas_library(toolchain USES sim LINKS Qt6::Core)
atlas_library(illustration USES glossary toolchain)
atlas_library(client USES launch toolchain)
atlas_library(program USES cuda launch toolchain)
atlas_library(triton USES launch toolchain)
atlas_library(lab USES client formula)
atlas_library(chart USES diagram lab)
atlas_library(exercise USES lab)
atlas_library(calibration USES client)
atlas_library(doctor USES lab triton)
atlas_library(editor USES exercise profile program triton)
atlas_library(content USES calculator exercise glossary machine profile)
atlas_library(check USES content editor illustration)
atlas_library(storage USES content)
atlas_library(html USES illustration storage)
atlas_library(export USES chart html)
atlas_library(marking USES export LINKS PkgConfig::zip)

# The two faces.
atlas_library(cli USES calibration check doctor marking LINKS CLI11::CLI11)
atlas_library(gui USES check marking
    LINKS ${ATLAS_QSCINTILLA} PkgConfig::qpdf Qt6::Concurrent Qt6::Widgets Qt6::Charts Qt6::Svg Qt6::WebEngineWidgets)
set_target_properties(atlas_gui PROPERTIES AUTOMOC ON)

# These spend their time in Qt and in other programs, and compile in two thirds of the time so.
foreach(folder chart check cli client calibration doctor editor exercise export gui marking program storage toolchain triton)
    target_compile_options(atlas_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

target_include_directories(atlas_sim SYSTEM PRIVATE ${ATLAS_HIGHWAY_HEADERS})
target_include_directories(atlas_support SYSTEM PRIVATE ${ATLAS_TOML_HEADERS})
# The worker has copies of these inside it, and all else links the shared ones.
target_link_libraries(atlas_support PUBLIC
    $<IF:$<BOOL:$<TARGET_PROPERTY:ATLAS_STANDALONE>>,${ATLAS_STATIC_UTF8PROC},PkgConfig::utf8proc>)
target_link_libraries(atlas_timing PUBLIC
    $<IF:$<BOOL:$<TARGET_PROPERTY:ATLAS_STANDALONE>>,${ATLAS_STATIC_ZLIB},${ZLIB_LIBRARIES}>)

# Registers are read as several types, and a multiply and an add fuse only where the PTX says so.
set(exact_and_fast -ffp-contract=off -fno-math-errno -fno-trapping-math)
target_compile_options(atlas_sim PRIVATE ${exact_and_fast} -fno-strict-aliasing -fopenmp-simd -fno-semantic-interposition)
target_compile_options(atlas_timing PRIVATE ${exact_and_fast})
# A loop over the lanes is only four or eight vectors long.
set_source_files_properties(sim/execute/warp.cpp sim/execute/warp_waits.cpp sim/memory/address_pattern.cpp sim/observers/access_cost.cpp
    sim/instructions/access.cpp sim/instructions/atomic.cpp sim/instructions/bits.cpp sim/instructions/comparison.cpp
    sim/instructions/floating_point.cpp sim/instructions/known_operations.cpp sim/instructions/memory.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>)
set_source_files_properties(sim/vectors/routines.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # It includes itself.

# Programs link this in place of NVIDIA's runtime. It exports only that interface.
set_target_properties(atlas_runtime PROPERTIES
    OUTPUT_NAME gpu-atlas-runtime LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpu-atlas)
target_link_options(atlas_runtime PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map)
# Every error's name, from the toolkit's own lists.
function(atlas_error_names header pattern output)
    file(STRINGS ${ATLAS_CUDA_HEADERS}/${header} names REGEX "^ +${pattern} += ")
    list(TRANSFORM names REPLACE "^ +([A-Za-z0-9_]+) .*" "{\\1, \"\\1\"},")
    list(JOIN names "\n" names)
    file(CONFIGURE OUTPUT runtime/${output} CONTENT "${names}\n")
endfunction()
atlas_error_names(driver_types.h "cuda(Success|Error[A-Za-z0-9]+)" error_names.inc)
atlas_error_names(cuda.h "CUDA_(SUCCESS|ERROR_[A-Z0-9_]+)" driver_error_names.inc)
target_include_directories(atlas_runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/runtime)
# Its functions are declared with no parameters, which NVIDIA's headers would contradict.
set_source_files_properties(runtime/api/per_thread.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# It stands in for NVIDIA's libraries. It is apart from the runtime, so that other programs load no BLAS library.
set_target_properties(atlas_libraries PROPERTIES
    OUTPUT_NAME gpu-atlas-libraries LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpu-atlas)
target_link_options(atlas_libraries PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libraries/exports.map)

# NVIDIA's driver loads this into a program that runs on a GPU.
set_target_properties(atlas_activity PROPERTIES
    OUTPUT_NAME gpu-atlas-activity LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpu-atlas)
target_link_options(atlas_activity PRIVATE LINKER:--exclude-libs,ALL)

# `run` loads this into a project's program, where the build has made GPU code for it to open.
set_target_properties(atlas_preload PROPERTIES
    OUTPUT_NAME gpu-atlas-preload LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpu-atlas)

target_include_directories(atlas_worker PRIVATE ${PROJECT_SOURCE_DIR}/kernels) # The CPU runs a lab's own filter.

cmake_path(GET ATLAS_NVCC PARENT_PATH built_with)
list(TRANSFORM usual_toolkits APPEND /bin OUTPUT_VARIABLE nvcc_folders)
list(JOIN nvcc_folders : nvcc_folders)
target_compile_definitions(atlas_toolchain PRIVATE ATLAS_NVCC_FOLDERS="${nvcc_folders}:${built_with}")

add_subdirectory(main)
