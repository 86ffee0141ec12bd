# Programs link this in place of NVIDIA's runtime. It exports only that interface.
add_library(gpu-atlas-runtime SHARED
    api/devices.cpp api/errors.cpp api/graphs.cpp api/hints.cpp api/kernels.cpp api/memory.cpp api/streams.cpp
    allocations.cpp modules.cpp queues.cpp reporter.cpp runtime.cpp)
target_include_directories(gpu-atlas-runtime SYSTEM PRIVATE ${ATLAS_CUDA_HEADERS})
target_link_libraries(gpu-atlas-runtime PRIVATE atlas_lab ${CMAKE_DL_LIBS})
target_link_options(gpu-atlas-runtime PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# These are declared with no parameters, which NVIDIA's headers would contradict.
set_source_files_properties(api/hints.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(gpu-atlas-runtime PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpu-atlas)
