#include <algorithm>
#include <barrier>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include "epitome/core/random.hpp"
#include "sharing/bins.hpp"
#include "sharing/combine.hpp"
#include "sharing/meeting.hpp"
#include "sharing/sorted_values.hpp"
#include "support/catch.hpp"
#include "table/distinct_cells.hpp"

using namespace epitome;

namespace {

class ScratchInMemory final : public Scratch {
public:
    std::uint64_t append(std::string_view bytes) override {
        bytes_ += bytes;
        return bytes_.size() - bytes.size();
    }
    void read(std::uint64_t start, std::span<char> bytes) const override {
        bytes_.copy(bytes.data(), bytes.size(), start);
    }

private:
    std::string bytes_;
};

/// Runs `work` on a thread for each rank.
void on_team(std::size_t size, std::function<void(Team const&)> const& work) {
    std::vector<std::vector<std::string>> posted(size);
    std::barrier step(static_cast<std::ptrdiff_t>(size));
    std::vector<std::jthread> threads;
    for (std::size_t rank = 0; rank < size; ++rank) {
        auto const exchange = [&, rank](std::vector<std::string> letters) {
            posted[rank] = letters;
            step.arrive_and_wait();
            std::ranges::transform(posted, letters.begin(), [&](auto& from) { return from[rank]; });
            step.arrive_and_wait();
            return letters;
        };
        threads.emplace_back(work, Team{rank, size, exchange});
    }
}

}  // namespace

TEST_CASE("every rank gets the sum of all ranks' values") {
    std::size_t const size = GENERATE(1, 2, 3, 5, 8, 13);
    std::vector<std::vector<std::size_t>> sums(size);
    on_team(size, [&](Team const& team) {
        sums[team.rank] = {1, std::size_t{1} << team.rank};
        detail::add_up(team, sums[team.rank]);
    });
    CHECK(sums == std::vector(size, std::vector{size, (std::size_t{1} << size) - 1}));
}

TEST_CASE("each record reaches its bin's owner once, whatever the memory") {
    constexpr std::size_t count = 7;
    constexpr std::size_t records = 30'000;
    std::size_t const size = GENERATE(1, 3);
    std::size_t const budget = GENERATE(0, 100'000, 100'000'000);
    std::vector<std::vector<std::size_t>> delivered(count);
    std::vector<int> scratches(size);
    on_team(size, [&](Team const& team) {
        Streaming const streaming{team, 0, [&] {
                                      ++scratches[team.rank];
                                      return std::make_unique<ScratchInMemory>();
                                  }};
        detail::Bins bins(count, budget, streaming);
        for (std::size_t number = team.rank; number < count * records; number += size) {
            std::string record;
            detail::pack(number, record);
            record.copy(bins.extend(number % count, record.size()), record.size());
        }
        bins.deliver(size);
        for (std::size_t bin = team.rank; bin < count; bin += size) {
            auto const bytes = bins.take(bin);
            for (std::string_view rest = bytes; !rest.empty();) {
                detail::unpack(rest, delivered[bin].emplace_back());
            }
        }
    });
    CHECK(scratches == std::vector(size, budget > 100'000 ? 0 : 1));
    for (std::size_t bin = 0; bin < count; ++bin) {
        std::vector<std::size_t> expected(records);
        std::ranges::generate(expected, [&, turn = 0]() mutable { return bin + count * turn++; });
        std::ranges::sort(delivered[bin]);
        CHECK(delivered[bin] == expected);
    }
}

TEST_CASE("ranks count their keys as one list would") {
    std::size_t const size = GENERATE(1, 3);
    std::vector<std::uint64_t> keys(90'000);
    std::ranges::generate(keys, [random = Random(2)]() mutable {
        return derive_key(0, random.below(1 + random.below(60'000)));
    });
    std::map<std::uint64_t, std::size_t> counts;
    std::ranges::for_each(keys, [&](auto key) { ++counts[key]; });
    detail::KeyCounts found;
    on_team(size, [&](Team const& team) {
        Streaming const streaming{team, 0, [] { return std::make_unique<ScratchInMemory>(); }};
        detail::KeyCensus census(keys.size(), streaming);
        census.add(std::span(keys).subspan(team.rank * keys.size() / size, keys.size() / size));
        if (auto const own = census.counts(); team.rank == size - 1) {
            found = own;
        }
    });
    auto const count_of = [](auto const& entry) { return entry.second; };
    CHECK(found.total == keys.size());
    CHECK(found.distinct == counts.size());
    CHECK(std::cmp_equal(found.alone, std::ranges::count(counts, 1, count_of)));
    CHECK(found.largest == std::ranges::max_element(counts, {}, count_of)->second);
}

TEST_CASE("ranks find the values that a sorted list has at given places") {
    std::size_t const size = GENERATE(1, 3);
    std::vector<double> values(GENERATE(50, 300'000));
    std::ranges::generate(values, [random = Random(3)]() mutable {
        return random.below(2) == 0 ? std::round(3 * random.normal()) : 1e-3 * random.normal();
    });
    std::vector const places = {std::size_t{0}, values.size() / 3, values.size() / 2,
                                values.size() / 2 + 1, values.size() - 1};
    std::vector<detail::SortedValues::Run> runs;
    on_team(size, [&](Team const& team) {
        Streaming const streaming{team, 0, [] { return std::make_unique<ScratchInMemory>(); }};
        detail::SortedValues sorted(streaming);
        for (std::size_t i = team.rank; i < values.size(); i += size) {
            sorted.add(values[i]);
        }
        if (auto own = sorted.at(places); team.rank == 0) {
            runs = own;
        }
    });
    std::ranges::sort(values);
    for (std::size_t i = 0; i < places.size(); ++i) {
        auto const equal = std::ranges::equal_range(values, values[places[i]]);
        CHECK(runs[i].value == equal.front());
        CHECK(std::cmp_equal(runs[i].first, equal.begin() - values.begin()));
        CHECK(runs[i].count == equal.size());
    }
}

TEST_CASE("the sample of distinct cells has exact counts, however the rows are divided") {
    constexpr std::size_t rows = 60'000;
    constexpr std::size_t capacity = 1000;
    std::vector<double> cells(rows);
    std::ranges::generate(cells, [random = Random(1)]() mutable {
        return static_cast<int>(random.uniform() * 20'000);
    });
    std::map<double, std::size_t> copies;
    std::ranges::for_each(cells, [&](double cell) { ++copies[cell]; });
    auto const sample_of = [&](std::ptrdiff_t rows_per_piece) {
        detail::DistinctCells all{capacity};
        for (auto first = cells.begin(); first != cells.end(); first += rows_per_piece) {
            detail::DistinctCells piece{capacity};
            piece.add({.numbers = {first, first + rows_per_piece}}, 0);
            all.merge(piece);
        }
        std::map<double, std::size_t> sample;
        for (auto const& [hash, entry] : all.entries) {
            sample[entry.number] = entry.copies;
        }
        return sample;
    };
    auto const whole = sample_of(rows);
    CHECK(whole.size() == capacity);
    CHECK(std::ranges::includes(copies, whole));
    CHECK(sample_of(500) == whole);
    CHECK(sample_of(20'000) == whole);
}
