#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "core/text.hpp"
#include "storage/journal.hpp"
#include "system/fingerprint.hpp"
#include "system/raw_bytes.hpp"

namespace epitome::experiments {
namespace {

constexpr std::size_t preamble_bytes = journal_signature.size() + sizeof format_version;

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
    if (!read_at(file_, 0, preamble, preamble_bytes) || !preamble.starts_with(journal_signature)) {
        refuse_damaged(path_);
    }
    version_ = ByteReader(preamble.substr(journal_signature.size())).take<std::uint32_t>();
    if (version_ == 0 || version_ > format_version) {
        throw InputError({path_.string()},
                         fmt::format("this journal is of version {}, and so is damaged or needs a "
                                     "later release of epitome",
                                     version_));
    }
    auto const end = read_record(preamble_bytes);
    if (!end) {
        refuse_damaged(path_);
    }
    results_begin_ = *end;
    std::map<std::string_view, std::string_view> texts;
    for (ByteReader reader(payload_); !reader.is_at_end();) {
        auto const name = reader.take_text();
        texts[name] = reader.take_text();
    }
    for_each_field(manifest_, version_, [&]<class Field>(char const* name, Field& field) {
        if constexpr (std::is_integral_v<Field>) {
            field = parse_integer(texts.at(name)).value_or(0);
        } else {
            field = texts.at(name);
        }
    });
}

double JournalReader::decode(Results& results, std::size_t row_width) const {
    ByteReader reader(payload_);
    auto const seconds = reader.take<double>();
    auto const rows = reader.take<std::uint32_t>();
    auto const failures = reader.take<std::uint32_t>();
    reader.take_all(results.tasks, rows);
    reader.take_all(results.values, version_ == 1 ? 0 : rows * row_width);
    // A row of version 1 lacks the last value, which is the peak memory.
    for (std::size_t i = 1; version_ == 1 && i <= rows * row_width; ++i) {
        results.values.push_back(i % row_width == 0 ? std::numeric_limits<double>::quiet_NaN()
                                                    : reader.take<double>());
    }
    results.failures.clear();
    for (std::uint32_t i = 0; i < failures; ++i) {
        auto const task = reader.take<Task>();
        results.failures.push_back({task, std::string(reader.take_text())});
    }
    results.attachments.clear();
    while (!reader.is_at_end()) {
        auto const task = reader.take<Task>();
        results.attachments.push_back({task, std::string(reader.take_text())});
    }
    return seconds;
}

std::optional<std::uint64_t> JournalReader::read_record(std::uint64_t offset) {
    std::string head;
    if (!read_at(file_, offset, head, record_head_bytes) || !head.starts_with(record_marker)) {
        return std::nullopt;
    }
    ByteReader reader(std::string_view(head).substr(record_marker.size()));
    auto const length = reader.take<std::uint32_t>();
    auto const end = offset + head.size() + length;
    bool const is_whole = length > 0 && length <= max_payload_bytes && end <= size_ &&
                          read_at(file_, offset + head.size(), payload_, length) &&
                          Fingerprint(payload_).checksum == reader.take<std::uint32_t>();
    return is_whole ? std::optional(end) : std::nullopt;
}

std::uint64_t JournalReader::next_marker(std::uint64_t offset) {
    constexpr std::uint64_t stride = std::uint64_t{1} << 16;
    for (std::string bytes; offset < size_; offset += stride) {
        read_at(file_, offset, bytes, std::min(size_ - offset, stride + record_marker.size()));
        if (auto const found = bytes.find(record_marker); found != std::string::npos) {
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
            double const seconds = decode(results, row_width);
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
