#include "handle.hpp"

#include <string>
#include <string_view>

namespace epitome::hdf5 {
namespace {

Handle file_access() {
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    Handle access(H5Pcreate(H5P_FILE_ACCESS));
    checked(H5Pset_file_locking(access, false, true));
    return access;
}

/// HDF5 buries the system's message in a dump of addresses and sizes.
std::string_view plain_cause(std::string_view description) {
    constexpr std::string_view lead = "error message = '";
    auto const start = description.find(lead);
    if (start == std::string_view::npos) {
        return description;
    }
    description.remove_prefix(start + lead.size());
    return description.substr(0, description.find('\''));
}

}  // namespace

void throw_last_error() {
    std::string cause = "HDF5 gives no cause";
    auto const keep_innermost = [](unsigned depth, H5E_error2_t const* entry, void* kept) {
        if (depth == 0 && entry->desc != nullptr) {
            *static_cast<std::string*>(kept) = plain_cause(entry->desc);
        }
        return herr_t{0};
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
    throw Error(cause);
}

Handle open_file(io::Path const& path) {
    auto const access = file_access();
    return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
}

Handle create_file(io::Path const& path) {
    auto const access = file_access();
    return Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

}  // namespace epitome::hdf5
