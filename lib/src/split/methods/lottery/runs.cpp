#include "split/methods/lottery/runs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "geometry/vectors.hpp"
#include "split/constraints/deal.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t longest_run = 20;

/// Runs of one length, which are balanced together and share one turn.
struct Batch {
    std::size_t length = 0;
    std::vector<std::size_t> starts;  ///< Places in the order.
};

/// A run holds a part's share only up to rounding, and no arrangement can balance that error. This
/// is the length at which it is least, with a small charge for the time that long runs take.
std::size_t run_length_for(std::span<std::size_t const> sizes) {
    constexpr double charge_per_unit = 0.002;
    auto const total = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    std::size_t best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t length = 4; length <= longest_run; ++length) {
        auto const units = static_cast<double>(length);
        double worst = 0;
        for (std::size_t const size : sizes) {
            double const due = units * static_cast<double>(size) / total;
            double const fraction = due - std::floor(due);
            if (fraction > 0) {
                worst = std::max(worst, fraction * (1 - fraction) / (due * (units - due)));
            }
        }
        if (double const cost = worst + charge_per_unit * units; cost < least) {
            least = cost;
            best = length;
        }
    }
    return best;
}

/// Leaves out the runs whose labels are all the same.
std::vector<Batch> batches_of(Counts const& quotas, LabelsView sequence, std::size_t length) {
    constexpr std::size_t units_per_batch = 8192;
    std::vector<Batch> batches;
    std::array<Batch, longest_run + 1> open;
    std::size_t start = 0;
    for (std::size_t stratum = 0; stratum < quotas.rows(); ++stratum) {
        std::size_t const size =
            std::reduce(quotas.row(stratum).begin(), quotas.row(stratum).end());
        std::size_t const step = size < 2 * length && size <= longest_run ? size : length;
        for (std::size_t const end = start + size; start < end;) {
            auto const run = sequence.subspan(start, std::min(step, end - start));
            if (std::ranges::min(run) != std::ranges::max(run)) {
                Batch& batch = open.at(run.size());
                batch.length = run.size();
                batch.starts.push_back(start);
                if (batch.starts.size() * batch.length >= units_per_batch) {
                    batches.push_back(std::exchange(batch, {}));
                }
            }
            start += run.size();
        }
    }
    std::ranges::copy_if(open, std::back_inserter(batches),
                         [](Batch const& batch) { return batch.length > 0; });
    return batches;
}

/// Chooses the places of a batch's units on their wheels. One object serves many batches in turn.
class Arranger {
public:
    Arranger(RunDraw const& draw, LabelsView sequence, std::span<std::size_t const> sizes)
        : draw_(draw), sequence_(sequence), sizes_(sizes) {}

    void draw(Batch const& batch, Random random, Labels& labels) {
        length_ = batch.length;
        load(batch, random);
        for (int pass = 0; pass < draw_.passes; ++pass) {
            for (std::size_t run = 0; run < batch.starts.size(); ++run) {
                if (pass > 0) {
                    count(run, -1);
                }
                arrange(run);
                count(run, 1);
            }
        }
        std::size_t const turn = random.below(length_);
        for (std::size_t run = 0; run < batch.starts.size(); ++run) {
            for (std::size_t place = 0; place < length_; ++place) {
                labels[units_[seated_[run * length_ + place]]] =
                    sequence_[batch.starts[run] + (place + turn) % length_];
            }
        }
    }

private:
    /// A label on a wheel, of a part whose sums are kept.
    struct Mark {
        std::size_t place;
        std::size_t first_sum;  ///< The row of `sums_` for this part under turn 0.
        float weight;
    };

    void load(Batch const& batch, Random& random) {
        units_.clear();
        marks_.assign(batch.starts.size(), {});
        // A part that holds most units is balanced once all the others are.
        std::size_t const half = draw_.order.size() / 2;
        std::vector<std::size_t> first_sums(sizes_.size(), unused);
        std::size_t sums = 0;
        for (std::size_t run = 0; run < batch.starts.size(); ++run) {
            for (std::size_t place = 0; place < length_; ++place) {
                units_.push_back(draw_.order[batch.starts[run] + place]);
                if (Part const part = sequence_[batch.starts[run] + place]; sizes_[part] <= half) {
                    if (first_sums[part] == unused) {
                        first_sums[part] = std::exchange(sums, sums + length_);
                    }
                    marks_[run].push_back(
                        {place, first_sums[part], 1 / static_cast<float>(sizes_[part])});
                }
            }
        }
        draw_.features(units_, features_);
        sums_.set_to_zeros(sums, features_.stride());
        gradient_.resize(features_.stride());
        seated_.resize(units_.size());
        std::iota(seated_.begin(), seated_.end(), 0);
        for (std::size_t first = 0; first < units_.size(); first += length_) {
            random.shuffle(std::span(seated_).subspan(first, length_));
            centre(first);
        }
    }

    void centre(std::size_t first) {
        auto& mean = gradient_;
        std::ranges::fill(mean, 0);
        for (std::size_t i = first; i < first + length_; ++i) {
            add_scaled(mean, 1 / static_cast<float>(length_), features_[i]);
        }
        for (std::size_t i = first; i < first + length_; ++i) {
            add_scaled(features_[i], -1, mean);
        }
    }

    /// The sum that the unit at `place` joins under the turn that brings it to `mark`.
    std::span<float> sum_for(Mark const& mark, std::size_t place) {
        std::size_t const turn = mark.place - place + (mark.place < place ? length_ : 0);
        return sums_[mark.first_sum + turn];
    }

    void count(std::size_t run, float sign) {
        for (Mark const& mark : marks_[run]) {
            for (std::size_t place = 0; place < length_; ++place) {
                add_scaled(sum_for(mark, place), sign, features_[seated_[run * length_ + place]]);
            }
        }
    }

    /// Swaps the run's units until no swap offsets the other runs' sums any better.
    void arrange(std::size_t run) {
        std::size_t const first = run * length_;
        for (std::size_t place = 0; place < length_; ++place) {
            std::ranges::fill(gradient_, 0);
            for (Mark const& mark : marks_[run]) {
                add_scaled(gradient_, mark.weight, sum_for(mark, place));
            }
            for (std::size_t i = 0; i < length_; ++i) {
                costs_[i][place] = dot(gradient_, features_[first + i]);
            }
        }
        auto const seats = std::span(seated_).subspan(first, length_);
        auto const cost = [&](std::size_t seat, std::size_t place) -> double {
            return costs_[seats[seat] - first][place];
        };
        constexpr int most_sweeps = 3;
        bool swapped = true;
        for (int sweep = 0; sweep < most_sweeps && std::exchange(swapped, false); ++sweep) {
            for (std::size_t a = 1; a < length_; ++a) {
                for (std::size_t b = 0; b < a; ++b) {
                    if (cost(a, b) + cost(b, a) < cost(a, a) + cost(b, b)) {
                        std::swap(seats[a], seats[b]);
                        swapped = true;
                    }
                }
            }
        }
    }

    static constexpr std::size_t unused = std::numeric_limits<std::size_t>::max();

    RunDraw const& draw_;
    LabelsView sequence_;
    std::span<std::size_t const> sizes_;
    std::size_t length_ = 0;
    std::vector<Unit> units_;               ///< Run after run.
    std::vector<std::size_t> seated_;       ///< For each run and place, an index into `units_`.
    std::vector<std::vector<Mark>> marks_;  ///< Per run.
    PaddedMatrix features_;                 ///< Of `units_`, less the mean of each one's run.
    PaddedMatrix sums_;                     ///< Of the features, per part and turn.
    AlignedVector<float> gradient_;
    std::array<std::array<float, longest_run>, longest_run> costs_{};  ///< By unit and place.
};

}  // namespace

void draw_in_runs(RunDraw const& draw, Execution const& execution, Labels& labels) {
    Random random(derive_key(draw.seed, "starts"));
    Labels sequence;
    sequence.reserve(draw.order.size());
    std::vector<Quota> quotas;
    for (std::size_t stratum = 0; stratum < draw.quotas.rows(); ++stratum) {
        quotas.clear();
        for (std::size_t part = 0; part < draw.quotas.columns(); ++part) {
            if (std::size_t const units = draw.quotas(stratum, part); units > 0) {
                quotas.push_back({static_cast<Part>(part), units});
            }
        }
        auto const spread = spread_evenly(quotas);
        auto const start = static_cast<std::ptrdiff_t>(random.below(spread.size()));
        std::ranges::rotate_copy(spread, spread.begin() + start, std::back_inserter(sequence));
    }
    for (std::size_t place = 0; place < sequence.size(); ++place) {
        labels[draw.order[place]] = sequence[place];
    }
    if (!draw.features || sequence.empty()) {
        return;
    }
    auto const sizes = part_totals(draw.quotas);
    auto const batches = batches_of(draw.quotas, sequence, run_length_for(sizes));
    std::vector arrangers(thread_count(execution), Arranger(draw, sequence, sizes));
    parallel_for(batches.size(), execution, [&](std::size_t batch, int thread) {
        arrangers[thread].draw(batches[batch], Random(derive_key(draw.seed, batch)), labels);
    });
}

std::vector<Row> free_rows_by_stratum(Problem const& problem, std::span<Row const> order) {
    std::vector<std::size_t> starts = {0};
    for (std::size_t stratum = 0; stratum < problem.quotas().rows(); ++stratum) {
        auto const quotas = problem.quotas().row(stratum);
        starts.push_back(std::accumulate(quotas.begin(), quotas.end(), starts.back()));
    }
    std::vector<Row> sorted(starts.back());
    for (Row const row : order) {
        if (problem.units().pin(row) == unassigned) {
            sorted[starts[problem.strata().of(row)]++] = row;
        }
    }
    return sorted;
}

}  // namespace epitome::detail
