find_package(Catch2 REQUIRED)
find_package(hwy REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost REQUIRED CONFIG COMPONENTS mpi serialization)

set(test_environment
    "EPITOME_BUILD_DIR=${PROJECT_BINARY_DIR}"
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    # More ranks than cores, for Open MPI 4 and 5.
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_mpi_yield_when_idle=1
    # Tests run side by side, so idle threads must not spin.
    OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1)

if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
    # Python and Open MPI keep memory until exit; the unit tests check for leaks.
    set(keeps_memory ASAN_OPTIONS=detect_leaks=0)
    # Python is not built with the sanitizer, whose runtime must be loaded first.
    set(sanitizer_runtime "libasan.so.8 libstdc++.so.6")
endif()

add_library(epitome_test_support STATIC support/catch_runner.cpp)
epitome_setup_target(epitome_test_support)
epitome_optimise_lightly(epitome_test_support)
# Tests may reach the library's private headers, to compare a kernel with its reference.
target_include_directories(epitome_test_support PUBLIC .)
target_link_libraries(epitome_test_support PUBLIC epitome::epitome epitome_internals Catch2::Catch2 hwy::hwy)

function(epitome_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    # Two mpiruns race to make and remove a folder that they share.
    set(own_folder "OMPI_MCA_orte_tmpdir_base=${CMAKE_CURRENT_BINARY_DIR}/sessions/${name}")
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "${test_environment};${own_folder}" TIMEOUT 1800 SKIP_RETURN_CODE 77)
endfunction()

function(epitome_add_test_program target folder)
    add_executable(${target})
    epitome_setup_target(${target} ${folder})
    epitome_optimise_lightly(${target})
    target_link_libraries(${target} PRIVATE epitome_test_support ${ARGN})
endfunction()

# One program per folder of unit/ and drivers/, and one ctest entry per source file.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     unit/*/*.cpp drivers/*/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME area)
    cmake_path(GET source STEM stem)
    if(NOT TARGET ${area}_tests)
        epitome_add_test_program(${area}_tests ${folder} $<TARGET_NAME_IF_EXISTS:epitome_${area}>)
        target_sources(${area}_tests PRIVATE support/main.cpp)
    endif()
    epitome_add_test(${area}.${stem} ${area}_tests --filenames-as-tags "[#${stem}]")
endforeach()

if(TARGET experiments_tests)
    target_include_directories(experiments_tests PRIVATE ../drivers/experiments/src)
endif()

list(APPEND test_environment ${keeps_memory})
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/mpi")
    epitome_add_test_program(mpi_tests mpi epitome_experiments Boost::mpi MPI::MPI_CXX)
    foreach(ranks 1 2 3)
        epitome_add_test(mpi.ranks_${ranks} ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi_tests>)
    endforeach()
endif()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "/test_(.*)\\.py" ".\\1" name ${script})
    epitome_add_test(${name} ${Python_EXECUTABLE} -m pytest -q tests/${script})
    if(name MATCHES "^(package|slurm)")
        set_property(TEST ${name} PROPERTY COST 1000)  # The longest start first.
    endif()
    if(CMAKE_BUILD_TYPE STREQUAL "Sanitize" AND NOT name MATCHES "^slurm")
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT "LD_PRELOAD=${sanitizer_runtime}")
    endif()
endforeach()

file(GLOB examples CONFIGURE_DEPENDS ../examples/cpp/*.cpp)
foreach(source IN LISTS examples)
    cmake_path(GET source STEM name)
    add_executable(${name}_example ${source})
    epitome_setup_target(${name}_example)
    target_link_libraries(${name}_example PRIVATE epitome::epitome)
    epitome_add_test(examples.${name} ${name}_example)
endforeach()
