#include "io/file_bytes.hpp"

#include <archive.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "io/scratch_file.hpp"

namespace epitome::io {
namespace {

class Unpacker {
public:
    Unpacker(int descriptor, Path const& path) : path_(path) {
        for (auto* const support :
             {archive_read_support_filter_gzip, archive_read_support_filter_zstd,
              archive_read_support_filter_xz, archive_read_support_filter_bzip2,
              archive_read_support_format_raw, archive_read_support_format_empty}) {
            support(archive_.get());
        }
        check(archive_read_open_fd(archive_.get(), descriptor, block_bytes));
        archive_entry* entry = nullptr;
        is_empty_ = check(archive_read_next_header(archive_.get(), &entry)) == ARCHIVE_EOF;
    }

    [[nodiscard]] bool is_plain() const { return archive_filter_count(archive_.get()) == 1; }

    /// Empty at the end.
    std::string_view next_block() {
        void const* block = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        if (is_empty_ ||
            check(archive_read_data_block(archive_.get(), &block, &size, &offset)) == ARCHIVE_EOF) {
            return {};
        }
        return {static_cast<char const*>(block), size};
    }

    /// For a regular file, after its last block. libarchive stops in silence at bytes that start
    /// no further member, and it leaves gzip's checksums unread.
    void check_end() const {
        if (std::cmp_less(archive_filter_bytes(archive_.get(), -1), file_size(path_))) {
            refuse("other bytes follow the compressed data");
        }
        if (archive_filter_code(archive_.get(), 0) == ARCHIVE_FILTER_GZIP) {
            std::unique_ptr<gzFile_s, int (*)(gzFile)> const file(gzopen(path_.c_str(), "rb"),
                                                                  gzclose);
            std::vector<char> block(block_bytes);
            for (int count = 1; count != 0;) {
                if (count = gzread(file.get(), block.data(), block_bytes); count < 0) {
                    refuse("its checksum is wrong");
                }
            }
        }
    }

private:
    static constexpr std::size_t block_bytes = 1 << 16;

    [[noreturn]] void refuse(char const* cause) const {
        throw InputError({name_of_input(path_)},
                         fmt::format("cannot read it to its end; it may be damaged or cut short{}",
                                     cause != nullptr ? fmt::format(" ({})", cause) : ""));
    }

    int check(int status) {
        if (status < ARCHIVE_OK) {
            refuse(archive_error_string(archive_.get()));
        }
        return status;
    }

    Path const& path_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
    bool is_empty_ = false;
};

}  // namespace

FileBytes::FileBytes(Path const& path, Path const& scratch) {
    auto const close = [](std::FILE* file) { std::fclose(file); };
    std::unique_ptr<std::FILE, decltype(close)> const file(
        path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), close);
    int const fault = !file ? errno : path != "-" && is_directory(path) ? EISDIR : 0;
    if (fault != 0) {
        throw InputError({path.string()}, fmt::format("cannot read it: {}", std::strerror(fault)));
    }
    Unpacker unpacker(fileno(file.get()), path);
    if (unpacker.is_plain() && path != "-" && map(fileno(file.get()))) {
        return;
    }
    auto spill = scratch.empty() ? nullptr : std::make_unique<ScratchFile>(scratch);
    bool has_spilled = false;
    for (auto block = unpacker.next_block(); !block.empty(); block = unpacker.next_block()) {
        if (spill) {
            spill->append(block);
            has_spilled = true;
        } else {
            held_ += block;
        }
    }
    if (!unpacker.is_plain() && path != "-" && is_regular_file(path)) {
        unpacker.check_end();
    }
    if (has_spilled && !map(spill->descriptor())) {
        throw EnvironmentError(fmt::format("cannot map a scratch file: {}", std::strerror(errno)));
    }
}

bool FileBytes::map(int descriptor) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    auto const size = static_cast<std::size_t>(status.st_size);
    void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start != MAP_FAILED) {
        mapped_ = {static_cast<char const*>(start), size};
    }
    return !mapped_.empty();
}

FileBytes::~FileBytes() {
    if (!mapped_.empty()) {
        munmap(const_cast<char*>(mapped_.data()), mapped_.size());
    }
}

void FileBytes::release(std::string_view stretch) const {
    if (!mapped_.empty()) {
        // The kernel maps the pages around one that is touched, so some before it go too.
        constexpr std::size_t margin = 1 << 21;
        std::size_t const offset = stretch.data() - mapped_.data();
        std::size_t const start = offset / margin * margin;
        madvise(const_cast<char*>(mapped_.data()) + start, offset + stretch.size() - start,
                MADV_DONTNEED);
    }
}

}  // namespace epitome::io
