#include "io/shared_writing.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <deque>
#include <map>

#include <fmt/format.h>

#include "epitome/core/error.hpp"
#include "sharing/combine.hpp"

namespace epitome::io {
namespace {

/// Gives every rank the list that only rank 0 has.
template <class Item>
void spread(Team const& team, std::vector<Item>& list) {
    detail::combine(team, list, [](auto& /*into*/, auto const& /*other*/) {});
}

/// A file that rank 0 has made, opened once more.
class RangeWriter {
public:
    explicit RangeWriter(std::string name)
        : name_(std::move(name)), descriptor_(open(name_.c_str(), O_WRONLY | O_CLOEXEC)) {
        check(descriptor_ >= 0);
    }
    RangeWriter(RangeWriter const&) = delete;
    RangeWriter& operator=(RangeWriter const&) = delete;
    ~RangeWriter() { close(descriptor_); }

    void write(std::uint64_t start, std::string_view bytes) const {
        if (bytes.empty()) {
            return;
        }
        // Without a lock, an NFS client may write whole pages, and so undo a neighbour's bytes.
        // File systems that have no locks do not do that.
        struct flock range {};
        range.l_type = F_WRLCK;
        range.l_start = static_cast<off_t>(start);
        range.l_len = static_cast<off_t>(bytes.size());
        fcntl(descriptor_, F_SETLKW, &range);
        check(lseek(descriptor_, range.l_start, SEEK_SET) >= 0 && write_all(descriptor_, bytes));
        sync_file_range(descriptor_, range.l_start, range.l_len, SYNC_FILE_RANGE_WRITE);
        range.l_type = F_UNLCK;
        fcntl(descriptor_, F_SETLK, &range);
    }

    void sync() const { check(fsync(descriptor_) == 0); }

private:
    void check(bool has_worked) const {
        if (!has_worked) {
            char const* const cause = std::strerror(errno);
            auto const destination = Path(name_).replace_extension().replace_extension();
            throw EnvironmentError(fmt::format("cannot write {}: {}", destination.string(), cause));
        }
    }

    std::string name_;
    int descriptor_;
};

}  // namespace

bool all_ranks_reach(Team const& team, std::span<Path const> destinations) {
    std::deque<OutputFile> trials;
    std::vector<std::string> names;
    for (auto const& destination : team.rank == 0 ? destinations : std::span<Path const>()) {
        // To open a pipe would wait for its reader.
        std::error_code ignored;
        bool const is_file = !destination.empty() && !is_other(destination, ignored);
        names.push_back(is_file ? trials.emplace_back(destination).temporary_path().string() : "");
    }
    spread(team, names);
    auto const is_writable = [](std::string const& name) {
        return access(name.c_str(), W_OK) == 0;
    };
    bool reaches = std::ranges::all_of(names, is_writable);
    detail::combine(team, reaches, [](bool& into, bool other) { into = into && other; });
    return reaches;
}

void write_together(Team const& team, std::span<OutputFile* const> files,
                    std::span<std::string const> heads, std::span<std::uint64_t const> places,
                    BlockMaker const& make) {
    std::vector<std::string> names;
    std::vector<std::uint64_t> ends;
    for (std::size_t file = 0; file < files.size(); ++file) {
        files[file]->write(heads[file]);
        files[file]->sync();
        names.push_back(files[file]->temporary_path());
        ends.push_back(heads[file].size());
    }
    spread(team, names);
    spread(team, ends);

    std::vector<std::string> bytes(names.size());
    auto const make_block = [&](std::size_t block) {
        std::ranges::for_each(bytes, &std::string::clear);
        make(block, bytes);
    };
    // By place and then by file, first each block's length and then its start.
    std::map<std::uint64_t, std::vector<std::uint64_t>> ranges;
    for (std::size_t block = 0; block < places.size(); ++block) {
        make_block(block);
        std::ranges::transform(bytes, std::back_inserter(ranges[places[block]]), std::ranges::size);
    }
    detail::combine(team, ranges,
                    [](auto& into, auto const& other) { into.insert(other.begin(), other.end()); });
    for (auto& [place, range] : ranges) {
        for (std::size_t file = 0; file < range.size(); ++file) {
            range[file] = std::exchange(ends[file], ends[file] + range[file]);
        }
    }

    std::deque<RangeWriter> const writers(names.begin(), names.end());
    for (std::size_t block = 0; block < places.size(); ++block) {
        make_block(block);
        for (std::size_t file = 0; file < writers.size(); ++file) {
            writers[file].write(ranges.at(places[block])[file], bytes[file]);
        }
    }
    std::ranges::for_each(writers, &RangeWriter::sync);
}

}  // namespace epitome::io
