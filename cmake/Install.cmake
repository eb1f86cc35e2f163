# What `cmake --install` and CPack lay out. The Python package has its own rules.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/epitome")
install(TARGETS epitome EXPORT epitomeTargets)
install(DIRECTORY lib/include/ TYPE INCLUDE)
install(EXPORT epitomeTargets NAMESPACE epitome:: DESTINATION "${package_dir}")
# A program written against one release works with every later one.
write_basic_package_version_file(epitomeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/epitomeConfig.cmake cmake/epitomeLibraries.cmake
              "${PROJECT_BINARY_DIR}/epitomeConfigVersion.cmake"
        DESTINATION "${package_dir}")

if(NOT EPITOME_BUILD_PROGRAM)
    return()
endif()

# On a cluster the libraries lie in modules' folders, which the loader does not search.
set_target_properties(epitome_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS epitome_program)
install(DIRECTORY configs examples slurm USE_SOURCE_PERMISSIONS
        DESTINATION "${CMAKE_INSTALL_DATADIR}/epitome")
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md CITATION.cff TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The epitome maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin")
if(EPITOME_BUILD_PYTHON)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
        ", python3, python3-h5py, python3-matplotlib, python3-numpy, python3-pandas"
        ", python3-scipy")
endif()
# What a program that links the static library needs.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "coinor-libclp-dev, libfmt-dev, libhwy-dev, libutf8proc-dev")
# What one that links epitome::experiments needs beside those.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libboost-mpi-dev, libboost-serialization-dev, libhdf5-dev")
string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", libbz2-dev, liblzma-dev, libzstd-dev, libxml2-dev, libyaml-cpp-dev")
include(CPack)
