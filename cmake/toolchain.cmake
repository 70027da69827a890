set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  # The checkout's own path is kept out of what is hashed, so that a clone in another folder hits the same cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 "${CCACHE}")
endif()
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# Designated initialisers leave defaulted fields out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers -Werror)
# Shares and node scores are doubles, and a fused multiply-add would make decisions depend on the processor.
add_compile_options(-ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 reports these falsely inside std::string and std::optional when it optimises.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
else()
  # g++ 12's std::stable_sort calls a function that it has deprecated itself, and Google Benchmark uses __COUNTER__.
  add_compile_options(-Wno-deprecated-declarations -Wno-c2y-extensions)
endif()

if(ALICORN_SANITIZERS)
  add_compile_options(-fsanitize=${ALICORN_SANITIZERS} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ALICORN_SANITIZERS})
endif()

if(ALICORN_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
