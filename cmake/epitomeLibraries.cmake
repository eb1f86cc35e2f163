# Targets for the libraries that bring no CMake package on Debian.

# Clp's pkg-config file also asks for libraries that only its own command needs.
if(NOT TARGET epitome::clp)
    find_path(CLP_INCLUDE_DIR ClpSimplex.hpp PATH_SUFFIXES coin coin-or REQUIRED)
    find_library(CLP_LIBRARY Clp REQUIRED)
    find_library(COIN_UTILS_LIBRARY CoinUtils REQUIRED)
    add_library(epitome::clp INTERFACE IMPORTED GLOBAL)
    target_include_directories(epitome::clp INTERFACE "${CLP_INCLUDE_DIR}")
    target_link_libraries(epitome::clp INTERFACE "${CLP_LIBRARY}" "${COIN_UTILS_LIBRARY}")
endif()

if(NOT TARGET epitome::utf8proc)
    find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
    find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
    add_library(epitome::utf8proc INTERFACE IMPORTED GLOBAL)
    target_include_directories(epitome::utf8proc INTERFACE "${UTF8PROC_INCLUDE_DIR}")
    target_link_libraries(epitome::utf8proc INTERFACE "${UTF8PROC_LIBRARY}")
endif()
