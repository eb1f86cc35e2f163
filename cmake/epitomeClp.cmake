# COIN-OR's Clp, as the target epitome::clp. It brings no CMake package, and its pkg-config file
# also asks for libraries that only its own command needs.
if(NOT TARGET epitome::clp)
    find_path(CLP_INCLUDE_DIR ClpSimplex.hpp PATH_SUFFIXES coin coin-or REQUIRED)
    find_library(CLP_LIBRARY Clp REQUIRED)
    find_library(COIN_UTILS_LIBRARY CoinUtils REQUIRED)
    add_library(epitome::clp INTERFACE IMPORTED GLOBAL)
    target_include_directories(epitome::clp INTERFACE "${CLP_INCLUDE_DIR}")
    target_link_libraries(epitome::clp INTERFACE "${CLP_LIBRARY}" "${COIN_UTILS_LIBRARY}")
endif()
