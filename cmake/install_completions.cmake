# Runs at install time, with `alicorn` set to the binary that prints the scripts.

function(install_completion shell path)
  set(file "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/${path}")
  message(STATUS "Installing: ${file}")
  execute_process(COMMAND "${alicorn}" completion ${shell} OUTPUT_VARIABLE script COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE "${file}" "${script}")
  file(CHMOD "${file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${CMAKE_INSTALL_PREFIX}/share/${path}" PARENT_SCOPE)
endfunction()

install_completion(bash bash-completion/completions/alicorn)
install_completion(fish fish/vendor_completions.d/alicorn.fish)
# Debian's zsh reads site-functions only under /usr/local.
if(CMAKE_INSTALL_PREFIX MATCHES "/usr$")
  install_completion(zsh zsh/vendor-completions/_alicorn)
else()
  install_completion(zsh zsh/site-functions/_alicorn)
endif()
