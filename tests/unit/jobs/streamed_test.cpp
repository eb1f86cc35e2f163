#include <algorithm>
#include <barrier>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include "epitome/core/random.hpp"
#include "split/pieces/bins.hpp"
#include "split/pieces/combine.hpp"
#include "split/pieces/distinct_cells.hpp"
#include "support/catch.hpp"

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
            bins.add(number % count, record);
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
        CHECK(static_cast<double>(all.estimate()) == Approx(copies.size()).epsilon(0.1));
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
