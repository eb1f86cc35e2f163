#include <algorithm>
#include <cerrno>
#include <cstring>

#include <fmt/format.h>

#include "experiments/journal.hpp"
#include "storage/journal_format.hpp"
#include "system/checksum.hpp"
#include "system/raw_bytes.hpp"

namespace epitome::experiments {
namespace {

namespace format = journal_format;

bool read_at(std::ifstream& file, std::uint64_t offset, std::string& bytes, std::size_t count) {
    bytes.resize(count);
    file.clear();
    file.seekg(static_cast<std::streamoff>(offset));
    return static_cast<bool>(file.read(bytes.data(), static_cast<std::streamsize>(count)));
}

[[noreturn]] void refuse_damaged(io::Path const& path) {
    throw InputError({path.string()},
                     "the journal's header is damaged, so its trials cannot be identified. Remove "
                     "it to go on from the results file, if there is one");
}

}  // namespace

io::Path journal_path(io::Path const& results) {
    return results.string() + ".journal";
}

JournalReader::JournalReader(io::Path const& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_) {
        throw InputError({path.string()}, fmt::format("cannot read it: {}", std::strerror(errno)));
    }
    catch_up();
    try {
        read_manifest();
    } catch (std::out_of_range const&) {
        refuse_damaged(path_);
    }
}

void JournalReader::catch_up() {
    file_.clear();
    size_ = static_cast<std::uint64_t>(file_.seekg(0, std::ios::end).tellg());
}

void JournalReader::read_manifest() {
    std::string preamble;
    if (!read_at(file_, 0, preamble, format::preamble_bytes) ||
        !preamble.starts_with(format::signature)) {
        refuse_damaged(path_);
    }
    version_ = ByteReader(preamble.substr(format::signature.size())).take<std::uint32_t>();
    if (version_ == 0 || version_ > format_version) {
        throw InputError({path_.string()},
                         fmt::format("this journal is of version {}, and so is damaged or needs a "
                                     "later release of epitome",
                                     version_));
    }
    auto const end = read_record(format::preamble_bytes);
    if (!end) {
        refuse_damaged(path_);
    }
    results_begin_ = *end;
    manifest_ = format::decode_manifest(payload_, version_);
}

std::optional<std::uint64_t> JournalReader::read_record(std::uint64_t offset) {
    std::string head;
    if (!read_at(file_, offset, head, format::record_head_bytes) ||
        !head.starts_with(format::marker)) {
        return std::nullopt;
    }
    ByteReader reader(std::string_view(head).substr(format::marker.size()));
    auto const length = reader.take<std::uint32_t>();
    auto const end = offset + head.size() + length;
    bool const is_whole = length > 0 && length <= format::max_payload_bytes && end <= size_ &&
                          read_at(file_, offset + head.size(), payload_, length) &&
                          checksum(payload_) == reader.take<std::uint32_t>();
    return is_whole ? std::optional(end) : std::nullopt;
}

std::uint64_t JournalReader::next_marker(std::uint64_t offset) {
    constexpr std::uint64_t stride = std::uint64_t{1} << 16;
    for (std::string bytes; offset < size_; offset += stride) {
        read_at(file_, offset, bytes, std::min(size_ - offset, stride + format::marker.size()));
        if (auto const found = bytes.find(format::marker); found != std::string::npos) {
            return offset + found;
        }
    }
    return size_;
}

std::uint64_t JournalReader::read(ResultsVisitor const& visit, std::uint64_t begin,
                                  std::uint64_t end) {
    auto const row_width = manifest_.row_width();
    std::uint64_t skipped = 0;
    Results results;
    for (auto offset = std::max(begin, results_begin_); offset < std::min(end, size_);) {
        if (auto const record_end = read_record(offset)) {
            double const seconds = format::decode_results(payload_, version_, row_width, results);
            visit(results, seconds);
            offset = *record_end;
        } else {
            auto const next = next_marker(offset + 1);
            skipped += next - offset;
            offset = next;
        }
    }
    return skipped;
}

}  // namespace epitome::experiments
