/// HDF5's identifiers with owners, and its error codes as exceptions.
#pragma once

#include <stdexcept>
#include <utility>

#include <hdf5.h>

#include "io/files.hpp"

namespace epitome::hdf5 {

/// A failed call, with the innermost cause on HDF5's error stack. Catch it where it is known
/// whether the user's file or the machine is at fault.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_last_error();

/// Passes on the result of a call, unless it is negative.
template <class Result>
Result checked(Result result) {
    if (result < 0) {
        throw_last_error();
    }
    return result;
}

/// Owns an identifier of any kind: `Handle const space(H5Dget_space(data_set))`.
class Handle {
public:
    explicit Handle(hid_t id) : id_(checked(id)) {}
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
    Handle& operator=(Handle&&) = delete;
    ~Handle() {
        if (id_ >= 0) {
            H5Idec_ref(id_);
        }
    }

    operator hid_t() const { return id_; }

    /// Closing a written file can fail, which the destructor cannot report.
    void close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

private:
    hid_t id_;
};

/// Make one of these two the first HDF5 call: they turn off the library's own messages, its exit
/// handler, which crashes after a full disk, and its locks, which fail on some NFS and Lustre
/// mounts.
[[nodiscard]] Handle open_file(io::Path const& path);
[[nodiscard]] Handle create_file(io::Path const& path);

}  // namespace epitome::hdf5
