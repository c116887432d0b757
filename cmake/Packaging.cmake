# What `cmake --install` installs, and the Debian package that CPack makes of it.
include(GNUInstallDirs)
set(deploy ${PROJECT_SOURCE_DIR}/deploy)
set(made ${PROJECT_BINARY_DIR}/packaging)

configure_file(${deploy}/mergebot.1.in ${made}/mergebot.1 @ONLY)
file(ARCHIVE_CREATE OUTPUT ${made}/mergebot.1.gz PATHS ${made}/mergebot.1 FORMAT raw COMPRESSION GZip)

# The system's configuration is the commented example, with the data where the unit may write.
set(example ${PROJECT_SOURCE_DIR}/config/mergebot.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example})
file(READ ${example} example_text)
string(REGEX REPLACE "\ndata_dir: [^#\n]*" "\ndata_dir: /var/lib/mergebot   " system_text "${example_text}")
if(system_text STREQUAL example_text)
  message(FATAL_ERROR "${example} must have a `data_dir` line")
endif()
file(CONFIGURE OUTPUT ${made}/mergebot.yaml CONTENT "@system_text@" @ONLY)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS mergebot)
install(FILES ${made}/mergebot.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/mergebot.yaml DESTINATION ${CMAKE_INSTALL_DATADIR}/mergebot)
install(FILES ${deploy}/mergebot.service DESTINATION lib/systemd/system)
install(FILES ${deploy}/mergebot.sysusers DESTINATION lib/sysusers.d RENAME mergebot.conf)
# Laid out as in the repository, so that the links between them work.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md  DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs config DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING REGEX "\\.(md|png|svg|yaml|json)$")
install(FILES ${deploy}/alerts.yaml ${deploy}/compose.yaml ${deploy}/kubernetes.yaml
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/deploy)
# Only the package writes to /etc, because only dpkg keeps an admin's edits.
install(FILES ${made}/mergebot.yaml DESTINATION /etc/mergebot COMPONENT conffiles EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL program conffiles)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "mergebot maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION vcs)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "On a comment, it checks a pull request's approvals, labels and CI against
the repository's rules, waits, and lands it.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, ca-certificates, git (>= 1:2.38), tzdata")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${deploy}/debian/)
include(CPack)
