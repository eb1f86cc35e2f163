#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>

#include <fmt/format.h>

#include "core/ensure.hpp"
#include "storage/journal.hpp"
#include "system/fingerprint.hpp"
#include "system/raw_bytes.hpp"

namespace epitome::experiments {

JournalWriter::JournalWriter(io::Path const& path, Manifest const& manifest)
    : path_(path), draft_(path), file_(draft_.temporary_path(), O_WRONLY) {
    if (!file_) {
        fail(errno);
    }
    std::string preamble(journal_signature);
    put(preamble, format_version);
    write(preamble);
    record_.assign(record_head_bytes, '\0');
    for_each_field(manifest, format_version, [&](char const* name, auto const& field) {
        put_text(record_, name);
        put_text(record_, fmt::to_string(field));
    });
    write_record();
}

void JournalWriter::fail(int cause) const {
    throw EnvironmentError(
        fmt::format("cannot write {}: {}. The earlier results are safe; mend that and give the "
                    "same command again",
                    path_.string(), std::strerror(cause)));
}

void JournalWriter::write(std::string_view bytes) {
    size_ += bytes.size();
    if (!io::write_all(file_.number(), bytes)) {
        fail(errno);
    }
}

void JournalWriter::write_record() {
    auto const payload = std::string_view(record_).substr(record_head_bytes);
    ensure(payload.size() <= max_payload_bytes, "a journal record can be read back");
    std::string head(record_marker);
    put(head, static_cast<std::uint32_t>(payload.size()));
    put(head, Fingerprint(payload).checksum);
    std::ranges::copy(head, record_.begin());
    write(record_);
}

void JournalWriter::publish() {
    reader_.emplace(draft_.temporary_path());
    draft_.commit();
    sync_folder_of(path_);
    syncer_ = every(std::chrono::milliseconds(500), [this] {
        if (is_unsynced_.exchange(false) && fdatasync(file_.number()) != 0) {
            sync_failure_ = errno;
        }
    });
}

void JournalWriter::append(Results const& results, double seconds) {
    constexpr std::uint64_t extent_bytes = std::uint64_t{1} << 16;
    if (sync_failure_ != 0) {
        fail(sync_failure_);
    }
    if (extents_.empty() || size_ - extents_.back().begin >= extent_bytes) {
        extents_.push_back({size_, size_});
    }
    auto& extent = extents_.back();
    auto const put_task = [&](Task task) {
        put(record_, task);
        extent.least = std::min(extent.least, task);
        extent.greatest = std::max(extent.greatest, task);
    };
    record_.assign(record_head_bytes, '\0');
    put(record_, seconds);
    put(record_, static_cast<std::uint32_t>(results.tasks.size()));
    put(record_, static_cast<std::uint32_t>(results.failures.size()));
    std::ranges::for_each(results.tasks, put_task);
    record_ += bytes_of(results.values);
    for (auto const& [task, message] : results.failures) {
        put_task(task);
        put_text(record_, message);
    }
    for (auto const& [task, bytes] : results.attachments) {
        put_task(task);
        put_text(record_, bytes);
        extent.largest_attachment = std::max(extent.largest_attachment, bytes.size());
    }
    write_record();
    is_unsynced_ = true;
    extent.end = size_;
}

std::size_t JournalWriter::largest_attachment(Task first, Task last) const {
    std::size_t largest = 0;
    for (auto const& extent : extents_) {
        largest = std::max(largest, extent.overlaps(first, last) ? extent.largest_attachment : 0);
    }
    return largest;
}

void JournalWriter::read_back(Task first, Task last, ResultsVisitor const& visit) {
    reader_.value().catch_up();
    for (auto const& extent : extents_) {
        if (extent.overlaps(first, last)) {
            reader_->read(visit, extent.begin, extent.end);
        }
    }
}

}  // namespace epitome::experiments
