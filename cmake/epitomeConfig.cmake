include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(fmt)
find_dependency(hwy)
include("${CMAKE_CURRENT_LIST_DIR}/epitomeLibraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/epitomeTargets.cmake")

# It is there if the program was built too.
include("${CMAKE_CURRENT_LIST_DIR}/epitomeExperiments.cmake" OPTIONAL)
if(epitome_FIND_REQUIRED_experiments AND NOT TARGET epitome::experiments)
    set(epitome_FOUND FALSE)
    set(epitome_NOT_FOUND_MESSAGE "epitome was installed without its program, and so without epitome::experiments")
endif()
