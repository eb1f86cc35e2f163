#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <vector>

#include <fmt/format.h>

#include "experiments/journal.hpp"
#include "storage/journal_format.hpp"
#include "system/system.hpp"

namespace epitome::experiments {
namespace {

constexpr std::chrono::milliseconds sync_period(500);
constexpr std::uint64_t extent_bytes = std::uint64_t{1} << 16;

/// Consecutive records and the span of their tasks. Tasks end nearly in order, so a window of them
/// lies in few extents, and sorting a journal needs no index entry for each task.
struct Extent {
    std::uint64_t begin;
    std::uint64_t end;
    Task least = std::numeric_limits<Task>::max();
    Task greatest = 0;
    std::size_t largest_attachment = 0;

    [[nodiscard]] bool overlaps(Task first, Task last) const {
        return least < last && greatest >= first;
    }

    void include(Task task) {
        least = std::min(least, task);
        greatest = std::max(greatest, task);
    }
};

}  // namespace

struct JournalWriter::State {
    explicit State(io::Path const& destination)
        : path(destination), draft(destination), file(draft.temporary_path(), O_WRONLY) {
        if (!file) {
            fail(errno);
        }
    }

    [[noreturn]] void fail(int cause) const {
        throw EnvironmentError(
            fmt::format("cannot write {}: {}. The earlier results are safe; mend that and give the "
                        "same command again",
                        path.string(), std::strerror(cause)));
    }

    void write_all(std::string_view bytes) {
        size += bytes.size();
        while (!bytes.empty()) {
            auto const written = write(file.number(), bytes.data(), bytes.size());
            if (written >= 0) {
                bytes.remove_prefix(static_cast<std::size_t>(written));
            } else if (errno != EINTR) {
                fail(errno);
            }
        }
    }

    void sync() {
        if (is_unsynced.exchange(false) && fdatasync(file.number()) != 0) {
            sync_failure = errno;
        }
    }

    io::Path path;
    io::OutputFile draft;
    Descriptor file;
    std::uint64_t size = 0;
    std::optional<JournalReader> reader;  ///< Kept open, in case the file loses its name.
    std::string record;
    std::vector<Extent> extents;
    std::atomic<bool> is_unsynced = false;
    std::atomic<int> sync_failure = 0;
    std::jthread syncer;  ///< So that no rank waits for the disk.
};

JournalWriter::JournalWriter(io::Path const& path, Manifest const& manifest)
    : state_(std::make_unique<State>(path)) {
    state_->write_all(journal_format::encode_start(manifest));
}

JournalWriter::~JournalWriter() = default;

void JournalWriter::publish() {
    state_->reader.emplace(state_->draft.temporary_path());
    state_->draft.commit();
    sync_folder_of(state_->path);
    state_->syncer = every(sync_period, [state = state_.get()] { state->sync(); });
}

void JournalWriter::append(Results const& results, double seconds) {
    auto& state = *state_;
    if (state.sync_failure != 0) {
        state.fail(state.sync_failure);
    }
    if (state.extents.empty() || state.size - state.extents.back().begin >= extent_bytes) {
        state.extents.push_back({state.size, state.size});
    }
    journal_format::encode_record(state.record, results, seconds);
    state.write_all(state.record);
    state.is_unsynced = true;

    auto& extent = state.extents.back();
    extent.end = state.size;
    for (auto const task : results.tasks) {
        extent.include(task);
    }
    for (auto const& failure : results.failures) {
        extent.include(failure.task);
    }
    for (auto const& attachment : results.attachments) {
        extent.largest_attachment = std::max(extent.largest_attachment, attachment.bytes.size());
    }
}

std::size_t JournalWriter::largest_attachment(Task first, Task last) const {
    std::size_t largest = 0;
    for (auto const& extent : state_->extents) {
        largest = std::max(largest, extent.overlaps(first, last) ? extent.largest_attachment : 0);
    }
    return largest;
}

void JournalWriter::read_back(Task first, Task last, ResultsVisitor const& visit) const {
    auto& reader = state_->reader.value();
    reader.catch_up();
    for (auto const& extent : state_->extents) {
        if (extent.overlaps(first, last)) {
            reader.read(visit, extent.begin, extent.end);
        }
    }
}

}  // namespace epitome::experiments
