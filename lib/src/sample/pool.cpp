#include "sample/pool.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "epitome/core/random.hpp"
#include "sharing/combine.hpp"

namespace epitome::detail {
namespace {

constexpr double least_hits = 64;
/// A unit that would expect more hits than this is simply kept.
constexpr double most_rate = 0.5;
constexpr std::size_t pool_bins = 256;

/// By inversion. It is 0 whenever `luck`, which is uniform in [0, 1), is at least the rate.
std::size_t poisson_count(double rate, double luck) {
    std::size_t count = 0;
    double chance = std::exp(-rate);
    for (double tail = -std::expm1(-rate); luck < tail && chance > 0; tail -= chance) {
        chance *= rate / static_cast<double>(++count);
    }
    return count;
}

}  // namespace

double slight_chance(std::size_t size, std::size_t features) {
    return most_rate / std::max(least_hits, static_cast<double>(region_rows(features)) /
                                                static_cast<double>(size));
}

Pool::Pool(EncodedRows const& units, Chances const& chances, std::uint64_t seed,
           Execution const& execution)
    : chances_(chances),
      key_(derive_key(seed, "pool")),
      of_units_(unit_format(units.format)),
      format_(of_units_),
      bins_(pool_bins, side_budget(units.streaming()), units.streaming()),
      hits_(units.stratum_rows.size()),
      kept_(hits_.size()) {
    ++format_.targets;
    double highest_rate = 0;
    for (std::int32_t stratum = 0; stratum < std::ssize(hits_); ++stratum) {
        hits_per_chance_.push_back(
            std::max(most_rate / chances.slight(), least_hits / chances.slight_sum(stratum)));
        highest_rate = std::max(highest_rate, rate_of(chances.largest_measure(), stratum));
    }
    // Most rows of a long table need not even be encoded.
    auto const may_be_hit = [&](Row number) { return luck_of(number) < highest_rate; };
    units.for_each([&](RowBatch const& batch) { add(batch); }, may_be_hit, execution);
    add_up(units.team(), hits_);
    add_up(units.team(), kept_);
}

double Pool::luck_of(Row number) const {
    return Random(key_ + golden_gamma * number).uniform();
}

double Pool::rate_of(double measure, std::int32_t stratum) const {
    double const chance = chances_.of(measure, stratum);
    return chance < chances_.slight() ? chance * hits_per_chance_[stratum]
                                      : std::numeric_limits<double>::infinity();
}

void Pool::add(RowBatch const& batch) {
    constexpr std::size_t units_in_a_row = 1024;
    std::vector<Row> places;
    std::vector<double> hits;  // 0 for a unit that is kept as it is
    for (Row i = 0; i < batch.size(); ++i) {
        Row const number = batch.numbers[i];
        std::int32_t const stratum = stratum_of(batch, i);
        double const rate = rate_of(measure_of(batch, i), stratum);
        double const luck = luck_of(number);
        std::size_t const count =
            luck < rate && std::isfinite(rate) ? poisson_count(rate, luck) : 0;
        if (count == 0 && std::isfinite(rate)) {
            continue;
        }
        places.push_back(i);
        hits.push_back(static_cast<double>(count));
        hits_[stratum] += count;
        ++kept_[stratum];
        if (RegionSample::takes(number, format_.features)) {
            anchors_.add(number, anchor_of(batch, i), stratum);
        }
    }
    auto kept = of_units_.gather(batch, places);
    kept.targets.push_back(std::move(hits));
    format_.write(kept, [&, bytes = format_.record_bytes()](std::size_t /*i*/) {
        return bins_.extend(added_++ / units_in_a_row % pool_bins, bytes);
    });
}

void Pool::take(EncodedRows::Visit const& visit) {
    for (std::size_t bin = 0; bin < pool_bins; ++bin) {
        auto batch = format_.read(bins_.take(bin));
        for (std::size_t i = 0; i < batch.size(); ++i) {
            std::int32_t const stratum = stratum_of(batch, i);
            double& value = batch.targets.back()[i];
            value = value == 0 ? chances_.of(measure_of(batch, i), stratum)
                               : std::min(1.0, chances_.slight_sum(stratum) * value /
                                                   static_cast<double>(hits_[stratum]));
        }
        visit(batch);
    }
}

}  // namespace epitome::detail
