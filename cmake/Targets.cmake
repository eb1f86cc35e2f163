# Most of the compiler's and the linter's time goes in the same few headers, so each folder is one
# translation unit. Highway's kernels stay alone, as they include themselves once per vector target.
function(epitome_group_by_folder)
    foreach(source IN LISTS ARGN)
        file(STRINGS "${source}" is_kernel REGEX "foreach_target" LIMIT_COUNT 1)
        if(NOT is_kernel)
            file(RELATIVE_PATH path "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
            cmake_path(GET path PARENT_PATH folder)
            string(MAKE_C_IDENTIFIER "${folder}" group)
            set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
endfunction()

# Gives a target the project's compiler settings and every .cpp file below the listed folders.
function(epitome_setup_target target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
        target_sources(${target} PRIVATE ${sources})
        epitome_group_by_folder(${sources})
    endforeach()
    target_compile_features(${target} PUBLIC cxx_std_20)
    # Fused multiply-add would make results depend on the processor. The warning on linkage takes
    # the sources of a unity build for headers.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                             $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
                                             -ffp-contract=off)
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ${EPITOME_UNITY_BUILD}
        UNITY_BUILD_MODE GROUP
        CXX_EXTENSIONS OFF
        CXX_SCAN_FOR_MODULES OFF
        POSITION_INDEPENDENT_CODE ON
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endfunction()

# For code that is slow to compile and takes no time to run.
function(epitome_optimise_lightly target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()
