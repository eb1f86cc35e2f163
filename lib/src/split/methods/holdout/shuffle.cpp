#include "split/methods/holdout/shuffle.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "epitome/core/random.hpp"
#include "split/constraints/random_rounding.hpp"
#include "split/constraints/sizes.hpp"

namespace epitome::detail {
namespace {

/// Hands out the labels of one line of counts: first all of part 0, then those of part 1.
class Ranges {
public:
    explicit Ranges(std::span<std::size_t const> counts) : left_(counts.begin(), counts.end()) {}

    Part next() {
        while (left_[part_] == 0) {
            ++part_;
        }
        --left_[part_];
        return part_;
    }

private:
    std::vector<std::size_t> left_;
    Part part_ = 0;
};

}  // namespace

std::vector<Unit> keyed_order(Units const& units, std::span<std::uint64_t const> keys,
                              std::uint64_t seed) {
    // A unit's number is in the high half, and the unit in the low half.
    std::uint64_t const salt = derive_key(seed, "shuffle");
    std::vector<std::uint64_t> drawn(units.count());
    std::size_t const buckets = drawn.size();
    auto const bucket_of = [&](std::uint64_t entry) { return (entry >> 32) * buckets >> 32; };
    std::vector<Row> starts(buckets + 1);
    for (Unit unit = 0; unit < drawn.size(); ++unit) {
        auto key = std::numeric_limits<std::uint64_t>::max();
        for (std::size_t i = 0; i < units.size(unit); ++i) {
            key = std::min(key, keys.empty() ? units.row(unit, i) : keys[units.row(unit, i)]);
        }
        drawn[unit] = mix_bits(salt + golden_gamma * key) >> 32 << 32 | unit;
        ++starts[bucket_of(drawn[unit]) + 1];
    }
    // The numbers are uniform, so once they are in their buckets each has hardly any way to go.
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint64_t> sorted(drawn.size());
    for (auto const entry : drawn) {
        sorted[starts[bucket_of(entry)]++] = entry;
    }
    // Two passes without a branch leave hardly any work to the one that has them.
    for (std::size_t pass = 0; pass < 2 && !sorted.empty(); ++pass) {
        auto carried = sorted[0];
        for (std::size_t i = 1; i < sorted.size(); ++i) {
            sorted[i - 1] = std::min(carried, sorted[i]);
            carried ^= sorted[i] ^ sorted[i - 1];
        }
        sorted.back() = carried;
    }
    for (std::size_t i = 1; i < sorted.size(); ++i) {
        for (std::size_t j = i; j > 0 && sorted[j] < sorted[j - 1]; --j) {
            std::swap(sorted[j], sorted[j - 1]);
        }
    }
    return {sorted.begin(), sorted.end()};
}

std::optional<Labels> deal_exactly(Problem const& problem, std::span<Unit const> order) {
    Units const& units = problem.units();
    Strata const& strata = problem.strata();
    Random random(derive_key(problem.task().seed, "lottery"));
    auto quotas = draw_quotas(problem, {}, random);
    auto const open = part_totals(quotas);

    std::map<std::uint64_t, std::vector<Unit>> by_kind;
    std::vector<std::size_t> singles(strata.count());
    for (Unit const unit : units.are_rows() ? std::span<Unit const>() : order) {
        if (units.size(unit) == 1) {
            ++singles[strata.of(units.row(unit, 0))];
        } else {
            by_kind[units.kind(unit)].push_back(unit);
        }
    }
    // Each kind is off by less than one unit. The test comes before the lot, so cannot bias it.
    std::vector<std::size_t> rounding(strata.count());
    for (auto const& [kind, members] : by_kind) {
        for (auto const [stratum, rows] : units.portions(members.front())) {
            rounding[stratum] += rows;
            if (singles[stratum] * std::ranges::min(open) <
                (rounding[stratum] + 1) * std::reduce(open.begin(), open.end())) {
                return std::nullopt;
            }
        }
    }
    auto labels = units.pins();
    for (auto const& [kind, members] : by_kind) {
        Ranges ranges(round_systematically(members.size(), open, random));
        for (Unit const unit : members) {
            labels[unit] = ranges.next();
            for (auto const [stratum, rows] : units.portions(unit)) {
                if (quotas(stratum, labels[unit]) < rows) {
                    return std::nullopt;  // Only fixed rows can leave a quota so low.
                }
                quotas(stratum, labels[unit]) -= rows;
            }
        }
    }
    std::vector<Ranges> ranges;
    ranges.reserve(strata.count());
    for (std::size_t stratum = 0; stratum < strata.count(); ++stratum) {
        ranges.emplace_back(quotas.row(stratum));
    }
    for (Unit const unit : order) {
        if (units.size(unit) == 1) {
            labels[unit] = ranges[strata.of(units.row(unit, 0))].next();
        }
    }
    return labels;
}

Labels deal_by_count(Problem const& problem, std::span<Unit const> order) {
    Random random(derive_key(problem.task().seed, "counts"));
    auto const open = part_totals(problem.quotas());
    auto labels = problem.units().pins();
    if (!order.empty()) {
        // Equal parts are alike, although some have an odd row more.
        bool const are_alike = problem.has_equal_shares() && !problem.has_fixed_rows();
        Ranges ranges(round_systematically(
            order.size(), are_alike ? std::vector<std::size_t>(open.size(), 1) : open, random));
        for (Unit const unit : order) {
            labels[unit] = ranges.next();
        }
    }
    return labels;
}

}  // namespace epitome::detail
