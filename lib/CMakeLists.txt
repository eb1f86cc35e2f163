find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
include(../cmake/epitomeLibraries.cmake)
find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp REQUIRED)
find_path(LEMON_INCLUDE_DIR lemon/matching.h REQUIRED)

add_library(epitome STATIC)
add_library(epitome::epitome ALIAS epitome)
epitome_setup_target(epitome src)
target_include_directories(epitome
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
# The project's own drivers and tests also see the headers that are not installed.
add_library(epitome_internals INTERFACE)
target_include_directories(epitome_internals INTERFACE src)
target_include_directories(epitome SYSTEM
    PRIVATE ${BOOST_MATH_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR}
            ${NANOFLANN_INCLUDE_DIR} ${LEMON_INCLUDE_DIR})
target_link_libraries(epitome PRIVATE OpenMP::OpenMP_CXX fmt::fmt hwy::hwy epitome::clp epitome::utf8proc)
target_compile_definitions(epitome PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3 LEMON_ONLY_TEMPLATES)
target_compile_options(epitome PRIVATE -fno-math-errno -fno-trapping-math -fno-semantic-interposition)
set_source_files_properties(src/core/version.cpp PROPERTIES
    COMPILE_DEFINITIONS EPITOME_VERSION="${PROJECT_VERSION}")
