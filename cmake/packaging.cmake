# What `make install` installs, and the .deb and the tarball that `make package` makes of it.

install(TARGETS alicorn DESTINATION bin)
install(PROGRAMS "$<TARGET_FILE_DIR:alicorn>/kubectl-alicorn" deploy/kubectl_complete-alicorn DESTINATION bin)
install(DIRECTORY deploy/helm DESTINATION share/alicorn)
install(FILES deploy/alert-rules.yaml deploy/grafana-dashboard.json DESTINATION share/alicorn)
install(FILES LICENSE DESTINATION share/doc/alicorn RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/alicorn)
install(CODE [[set(alicorn "$<TARGET_FILE:alicorn>")]])
install(SCRIPT cmake/install_completions.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Multi-tenant batch scheduler for Kubernetes")
set(CPACK_PACKAGE_FILE_NAME "alicorn-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Alicorn has the queues, quotas and gangs of Apache YuniKorn 1.9, and replaces it.")
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The Alicorn project")
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libldap-common tells OpenLDAP where the system's authorities are.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, libldap-common")
include(CPack)
