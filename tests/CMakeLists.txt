find_package(Qt6 REQUIRED COMPONENTS Network Test)
find_package(rapidcheck REQUIRED)

# NVIDIA's headers and stub library are the independent answers for occupancy and the driver's interface.
find_file(cuda_stub stubs/libcuda.so HINTS ${toolkit_folders}
    PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE} NO_CACHE REQUIRED)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stub-driver)
file(CREATE_LINK ${cuda_stub} ${CMAKE_CURRENT_BINARY_DIR}/stub-driver/libcuda.so.1 SYMBOLIC)

include_directories(.)
include_directories(SYSTEM ${ATLAS_CUDA_HEADERS})
add_compile_definitions(
    ATLAS_BUILD_DIR="${PROJECT_BINARY_DIR}" ATLAS_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}" ATLAS_NVCC="${ATLAS_NVCC}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(fake_driver SHARED fake-driver/entry_points.cpp fake-driver/fake_gpu.cpp)
target_link_libraries(fake_driver PRIVATE atlas_sim)
target_link_options(fake_driver PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(fake_driver PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake-driver)

add_library(fake_cublas SHARED fake-driver/fake_cublas.cpp)
target_link_libraries(fake_cublas PRIVATE fake_driver)
set_target_properties(fake_cublas PROPERTIES
    OUTPUT_NAME cublas VERSION 12 SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake-driver)

function(compile_to_ptx source)
    cmake_path(GET source STEM name)
    add_custom_command(OUTPUT ${name}.ptx DEPENDS ${source} sim/both_sides.h VERBATIM
        COMMAND ${ATLAS_NVCC} -std=c++17 -ptx -lineinfo -arch=compute_75 ${ARGN}
                ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${name}.ptx)
endfunction()
compile_to_ptx(sim/kernels.cu --fmad=false)
compile_to_ptx(sim/timed.cu)
compile_to_ptx(benchmarks/workloads.cu)
add_custom_target(test_kernels DEPENDS kernels.ptx timed.ptx workloads.ptx)

add_library(test_helpers STATIC helpers/program.cpp helpers/simulation.cpp)
target_link_libraries(test_helpers PUBLIC atlas_model Qt6::Test rapidcheck)
add_dependencies(test_helpers gpu-atlas fake_driver fake_cublas test_kernels)

add_library(window_helpers STATIC helpers/open_window.cpp)
target_link_libraries(window_helpers PUBLIC atlas_gui test_helpers)

set(test_seconds 900)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
    set(test_seconds 3600)
endif()
foreach(test
        support/files support/formula support/limits hardware/device_table hardware/occupancy ptx/parser
        sim/arithmetic sim/counters sim/execution sim/generated sim/programs sim/timeline sim/timing
        hardware/calculators cuda/driver lab/gpu_backend lab/labs lab/lessons lab/outputs lab/worker
        glossary/listings glossary/pages glossary/search diagram/diagrams
        runtime/programs runtime/faults lab/exercises lab/remote lab/saved_run lab/steps
        model/check model/document model/navigator model/packs model/storage cli/commands cli/launch
        gui/code_panel gui/lab_panel gui/reading gui/rendering gui/stage gui/teaching gui/walk gui/window)
    string(REPLACE / _ name ${test}_test)
    add_executable(${name} ${test}_test.cpp)
    set_target_properties(${name} PROPERTIES AUTOMOC ON UNITY_BUILD OFF)
    target_compile_options(${name} PRIVATE -O0 -ffp-contract=off) # They compile in half the time.
    target_link_libraries(${name} PRIVATE $<IF:$<BOOL:$<FILTER:${test},INCLUDE,^gui>>,window_helpers,test_helpers>)
    add_test(NAME ${test} COMMAND ${name})
    set_tests_properties(${test} PROPERTIES TIMEOUT ${test_seconds} ENVIRONMENT RC_PARAMS=seed=1)
endforeach()
target_link_libraries(cuda_driver_test PRIVATE fake_driver)
foreach(target window_helpers cli_commands_test lab_saved_run_test model_packs_test)
    add_dependencies(${target} gpu-atlas-window)
endforeach()
target_link_libraries(lab_remote_test PRIVATE Qt6::Network)
target_link_libraries(model_packs_test PRIVATE PkgConfig::sqlite)

add_executable(bare_window benchmarks/bare_window.cpp)
target_link_libraries(bare_window PRIVATE Qt6::WebEngineWidgets)

add_executable(benchmark benchmarks/app_speed.cpp benchmarks/benchmark.cpp benchmarks/simulator_speed.cpp)
add_dependencies(benchmark bare_window)
target_compile_options(benchmark PRIVATE -fno-tree-vectorize) # The native code is to be scalar.
target_link_libraries(benchmark PRIVATE window_helpers)

find_package(CLI11 REQUIRED)
add_executable(accuracy
    accuracy/cases.cpp accuracy/generalisation.cpp accuracy/main.cpp accuracy/measurements.cpp accuracy/plot.cpp)
target_compile_options(accuracy PRIVATE -O0)
target_link_libraries(accuracy PRIVATE atlas_lab CLI11::CLI11)

# These link only with clang and the fuzz preset's flags.
add_executable(ptx_fuzzer EXCLUDE_FROM_ALL fuzz/ptx_fuzzer.cpp)
target_link_libraries(ptx_fuzzer PRIVATE atlas_sim -fsanitize=fuzzer)
add_executable(readers_fuzzer EXCLUDE_FROM_ALL fuzz/readers_fuzzer.cpp)
target_link_libraries(readers_fuzzer PRIVATE atlas_lab -fsanitize=fuzzer)
