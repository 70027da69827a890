#pragma once

#include <string>
#include <string_view>

namespace alicorn {

// YuniKorn's checksum, which clients compare with their own: SHA-256 in upper-case hex, without the file's "checksum: "
// entry. The removed text may reach past that entry, so equal checksums do not prove equal files. Compare the texts
// instead.
std::string queue_file_checksum(std::string_view text);

}  // namespace alicorn
