# Installation and packages. Every path is relative to the prefix, so an installed tree can be moved.
set(data share/gpu-atlas)
set(documents share/doc/gpu-atlas)

set(qt_programs gpu-atlas gpu-atlas-draw gpu-atlas-window)
set(nvidia_loaders gpu-atlas-nvrtc gpu-atlas-worker) # They load NVIDIA's libraries, and so use only the system's.
set(libraries atlas_activity atlas_libraries atlas_preload atlas_runtime)
install(TARGETS ${qt_programs} ${nvidia_loaders} DESTINATION bin)
install(TARGETS ${libraries} DESTINATION lib/gpu-atlas)

foreach(folder content diagrams kernels resources)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder} DESTINATION ${data}
        PATTERN CMakeLists.txt EXCLUDE PATTERN *.cmake EXCLUDE PATTERN .* EXCLUDE PATTERN __pycache__ EXCLUDE
        PATTERN resources/packaging EXCLUDE
        PATTERN *.bash PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endforeach()
install(DIRECTORY ${ATLAS_DATA_DIR}/compiled DESTINATION ${data})
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:derive_files>\" \"${ATLAS_DATA_DIR}\"
    WORKING_DIRECTORY \"${PROJECT_BINARY_DIR}/app/main\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${ATLAS_DATA_DIR}/search.index DESTINATION ${data})

# A distribution's KaTeX is partly links, which would lead nowhere from here.
file(GLOB katex_files RELATIVE ${ATLAS_KATEX_DIR} ${ATLAS_KATEX_DIR}/katex.min.* ${ATLAS_KATEX_DIR}/fonts/*.woff2)
foreach(name IN LISTS katex_files)
    configure_file(${ATLAS_KATEX_DIR}/${name} katex/${name} COPYONLY)
endforeach()
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/katex DESTINATION ${data})

install(FILES gpu-atlas.desktop DESTINATION share/applications)
install(FILES org.gpu_atlas.GpuAtlas.metainfo.xml DESTINATION share/metainfo)
install(FILES ../icons/gpu-atlas.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ${PROJECT_BINARY_DIR}/app/main/gpu-atlas.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/app/main/completion.bash DESTINATION share/bash-completion/completions RENAME gpu-atlas)

# The notices of what is copied or compiled in. `copyright` names each of these too.
foreach(package libjs-katex libcli11-dev libcereal-dev libhwy-dev libseccomp-dev libtomlplusplus-dev
        libutf8proc-dev nlohmann-json3-dev zlib1g-dev)
    if(EXISTS /usr/share/doc/${package}/copyright)
        configure_file(/usr/share/doc/${package}/copyright ${ATLAS_DATA_DIR}/notices/${package}.txt COPYONLY)
    endif()
endforeach()
install(DIRECTORY ${ATLAS_DATA_DIR}/notices DESTINATION ${data} OPTIONAL)
install(FILES copyright ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${documents})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${documents})
# The manual links to the guides.
file(CREATE_LINK ../../gpu-atlas/content ${CMAKE_CURRENT_BINARY_DIR}/content SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/content DESTINATION ${documents})

# The project has no address, and .invalid is reserved for saying so. Whoever hands the package out can give theirs.
set(ATLAS_MAINTAINER "The GPU Atlas authors <no-address@gpu-atlas.invalid>" CACHE STRING "The .deb's Maintainer field")

# Each kind of package is the installation above, finished by a component of its own.
list(TRANSFORM qt_programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE program_files)
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE library_files)
install(CODE "
    set(programs \"${program_files}\")
    set(libraries \"${library_files}\")
    set(qt_libraries \"${QT6_INSTALL_PREFIX}/${QT6_INSTALL_LIBS}\")
    set(qt_plugins \"${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}\")
    set(qt_helpers \"${QT6_INSTALL_PREFIX}/${QT6_INSTALL_LIBEXECS}\")
    set(qt_data \"${QT6_INSTALL_PREFIX}/${QT6_INSTALL_DATA}\")
    include(\"${CMAKE_CURRENT_SOURCE_DIR}/archive/finish.cmake\")" COMPONENT archive EXCLUDE_FROM_ALL)
install(CODE "
    set(version ${PROJECT_VERSION})
    set(maintainer \"${ATLAS_MAINTAINER}\")
    include(\"${CMAKE_CURRENT_SOURCE_DIR}/debian/finish.cmake\")" COMPONENT debian EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_MONOLITHIC_INSTALL ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/choose_component.cmake)
set(CPACK_PACKAGE_NAME gpu-atlas)
set(CPACK_PACKAGE_FILE_NAME gpu-atlas-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT ${ATLAS_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "offline glossary of the GPU stack, with live CUDA experiments")
set(CPACK_PACKAGE_DESCRIPTION "GPU Atlas explains how a GPU works, through clickable diagrams, labs and
exercises. Kernels run on an NVIDIA GPU where there is one, and otherwise on a
built-in PTX simulator. Only compiling your own code needs a compiler: clang
for kernels, or NVIDIA's CUDA Toolkit for kernels and whole programs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps finds the libraries, but not plugins and fonts, nor which build of OpenBLAS is wanted.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, fonts-inter, fonts-jetbrains-mono, libopenblas0-serial")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openssh-client)
include(CPack)
