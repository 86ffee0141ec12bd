add_library(atlas_sim STATIC
    address_space.cpp barriers.cpp block.cpp call_stack.cpp decoder.cpp device_memory.cpp device_printf.cpp
    execution.cpp finding.cpp form.cpp grid_runner.cpp kernel.cpp launch.cpp narrow_float.cpp reservation.cpp sample.cpp
    signals.cpp simulator.cpp special_registers.cpp storage.cpp warp.cpp
    instructions/atomic.cpp instructions/bits.cpp instructions/collective.cpp instructions/comparison.cpp
    instructions/control.cpp instructions/conversion.cpp instructions/float_steps.cpp instructions/floating_point.cpp
    instructions/fragment.cpp instructions/integer.cpp instructions/matrix_product.cpp instructions/matrix_transfer.cpp
    instructions/memory.cpp instructions/memory_barrier.cpp instructions/table.cpp instructions/video.cpp
    instructions/x86.cpp
    observers/access_cost.cpp observers/counters.cpp observers/first_warp.cpp observers/footprint.cpp
    observers/happens_before.cpp observers/memory_checker.cpp observers/warp_steps.cpp
    timing/access_shape.cpp timing/block_cache.cpp timing/data_flow.cpp timing/excerpt.cpp timing/explanation.cpp
    timing/grid_cache.cpp timing/launch_time.cpp timing/liveness.cpp timing/lowering.cpp timing/machine_code.cpp
    timing/memory_system.cpp timing/placement.cpp timing/schedule.cpp timing/sharing.cpp timing/sm_model.cpp
    timing/timeline.cpp timing/trace.cpp)
target_link_libraries(atlas_sim PUBLIC atlas_ptx atlas_hardware PRIVATE Threads::Threads)
# Registers are read as several types, and a multiply and an add fuse only where the PTX says so.
target_compile_options(atlas_sim PRIVATE
    -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
# A loop over the lanes is only four or eight vectors long.
set_source_files_properties(warp.cpp
    instructions/bits.cpp instructions/comparison.cpp instructions/floating_point.cpp instructions/integer.cpp
    instructions/memory.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>)
