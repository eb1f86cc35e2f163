# Gives a target the project's compiler settings and every .cpp file below the listed folders.
function(epitome_setup_target target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
        target_sources(${target} PRIVATE ${sources})
    endforeach()
    target_compile_features(${target} PUBLIC cxx_std_20)
    # Fused multiply-add would make results depend on the processor.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                             -ffp-contract=off)
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        CXX_SCAN_FOR_MODULES OFF
        POSITION_INDEPENDENT_CODE ON
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endfunction()

# For code that is slow to compile and takes no time to run.
function(epitome_optimise_lightly target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()
