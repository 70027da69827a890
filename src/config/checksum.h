#pragma once

#include <string>
#include <string_view>

namespace alicorn {

// YuniKorn's checksum, which clients compare with their own: SHA-256 in upper-case hex, without the file's "checksum: "
// entry. What it cuts out may reach past that entry, so it cannot tell whether a file has changed. Compare the texts.
std::string queue_file_checksum(std::string_view text);

}  // namespace alicorn
