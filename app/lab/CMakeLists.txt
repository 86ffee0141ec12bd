add_library(atlas_lab STATIC
    advice.cpp argument.cpp compiler.cpp doctor.cpp exercise.cpp json_field.cpp lab.cpp lab_file.cpp lab_program.cpp
    lab_result.cpp point.cpp questions.cpp reference.cpp run_plan.cpp run_plan_file.cpp saved_run_reader.cpp
    saved_run_writer.cpp sequence.cpp suggested_launch.cpp sweep.cpp toolkit.cpp trial.cpp
    program/build.cpp program/process.cpp program/report.cpp
    worker/backend.cpp worker/client.cpp worker/cpu_filter.cpp worker/gpu_launcher.cpp worker/gpu_sequence.cpp
    worker/protocol.cpp worker/protocol_requests.cpp worker/protocol_results.cpp worker/protocol_steps.cpp
    worker/server.cpp worker/sim_launcher.cpp)
target_include_directories(atlas_lab PRIVATE ${PROJECT_SOURCE_DIR}/kernels) # The CPU runs a lab's own filter.
target_link_libraries(atlas_lab PUBLIC atlas_sim atlas_cuda Qt6::Core)
cmake_path(GET ATLAS_NVCC PARENT_PATH nvcc_folder)
target_compile_definitions(atlas_lab PRIVATE ATLAS_VERSION="${PROJECT_VERSION}" ATLAS_NVCC_FOLDER="${nvcc_folder}")
