#include "storage/journal.hpp"

#include <numeric>
#include <set>
#include <vector>

#include "epitome/core/random.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace epitome::experiments {
namespace {

/// Its rows are only seconds, rank and peak memory.
Manifest const manifest{.config = "a config", .shard = "0/1", .tasks = 3};

Results results_of(Task task) {
    return {{task},
            {static_cast<double>(task) / 8, 1, 20},
            {{task + 1, "it failed"}},
            {{task, "kept"}}};
}

/// Three records, with the offsets at which they start and at which the last ends.
struct Sample {
    Sample() {
        auto const path = scratch.folder() / "whole";
        JournalWriter writer(path, manifest);
        writer.publish();
        bounds = {std::filesystem::file_size(path)};
        for (Task task = 0; task < 3; ++task) {
            writer.append(results_of(task), 0.5);
            bounds.push_back(std::filesystem::file_size(path));
        }
        bytes = io::read_bytes(path);
    }

    /// The tasks that a reader finds in these bytes. It must never find a wrong value.
    std::vector<Task> tasks_in(std::string const& journal, std::uint64_t skipped) const {
        std::vector<Task> tasks;
        auto const collect = [&](Results const& results, double seconds) {
            tasks.push_back(results.tasks.at(0));
            REQUIRE(results.values == results_of(tasks.back()).values);
            REQUIRE(results.failures.at(0).message == "it failed");
            REQUIRE(results.attachments.at(0).bytes == "kept");
            REQUIRE(seconds == 0.5);
        };
        JournalReader reader(scratch.write("changed", journal));
        CHECK(reader.read(collect) == skipped);
        return tasks;
    }

    [[nodiscard]] std::size_t record_at(std::size_t offset) const {
        return static_cast<std::size_t>(std::ranges::upper_bound(bounds, offset) - bounds.begin()) -
               1;
    }

    testing::Scratch scratch;
    std::vector<std::size_t> bounds;
    std::string bytes;
};

TEST_CASE("a journal cut at any byte gives exactly its whole records") {
    Sample const sample;
    for (std::size_t size = 0; size <= sample.bytes.size(); ++size) {
        auto const cut = sample.bytes.substr(0, size);
        if (size < sample.bounds.front()) {
            CHECK_THROWS_AS(sample.tasks_in(cut, 0), InputError);
            continue;
        }
        std::vector<Task> whole(sample.record_at(size));
        std::iota(whole.begin(), whole.end(), 0);
        CHECK(sample.tasks_in(cut, size - sample.bounds[whole.size()]) == whole);
    }
}

TEST_CASE("damage to any byte costs only the record that holds it") {
    Sample const sample;
    for (std::size_t offset = 0; offset < sample.bytes.size(); ++offset) {
        auto damaged = sample.bytes;
        damaged[offset] ^= 0x10;
        if (offset < sample.bounds.front()) {
            CHECK_THROWS_AS(sample.tasks_in(damaged, 0), InputError);
            continue;
        }
        auto const lost = sample.record_at(offset);
        std::vector<Task> others = {0, 1, 2};
        std::erase(others, lost);
        CHECK(sample.tasks_in(damaged, sample.bounds[lost + 1] - sample.bounds[lost]) == others);
    }
}

TEST_CASE("a draft leaves the earlier journal as it is") {
    Sample const sample;
    auto const path = sample.scratch.folder() / "whole";
    JournalWriter(path, manifest).append(results_of(9), 0);
    CHECK(io::read_bytes(path) == sample.bytes);
    CHECK(JournalReader(path).manifest().config == manifest.config);
}

TEST_CASE("reading back a window finds all of its tasks, and skips most others") {
    constexpr Task count = 20'000;
    constexpr std::size_t disorder = 500;
    std::vector<Task> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t start = 0; start < count; start += disorder) {
        Random(start).shuffle(std::span(order).subspan(start, disorder));
    }
    testing::Scratch const scratch;
    JournalWriter writer(scratch.folder() / "journal", manifest);
    writer.publish();
    for (auto const task : order) {
        writer.append(results_of(task), 0);
    }
    constexpr Task window = 1'250;
    for (Task first = 0; first < count; first += window) {
        std::set<Task> seen;
        writer.read_back(first, first + window,
                         [&](Results const& results, double) { seen.insert(results.tasks[0]); });
        CHECK(std::distance(seen.lower_bound(first), seen.lower_bound(first + window)) == window);
        CHECK(seen.size() < count / 4);
    }
}

}  // namespace
}  // namespace epitome::experiments
