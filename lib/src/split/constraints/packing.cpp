#include "split/constraints/packing.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"

namespace epitome::detail {
namespace {

/// Deals batches of units of like size. Each batch is shared out so as to make up for those before
/// it, and each part takes its share evenly along the batch.
class Packer {
public:
    explicit Packer(Problem const& problem)
        : problem_(problem),
          held_(problem.strata().count(), problem.parts()),
          dealt_(problem.strata().count()) {}

    void deal(std::span<Unit const> batch, Labels& labels) {
        constexpr std::size_t units_per_report = 4096;
        auto const shares = shares_of(batch);
        Matrix<double> arrears(shares.rows(), shares.columns());
        std::vector<double> total_arrears(problem_.parts());
        std::vector<double> claims(problem_.parts());
        for (std::size_t i = 0; i < batch.size(); ++i) {
            Unit const unit = batch[i];
            auto const size = static_cast<double>(problem_.units().size(unit));
            std::ranges::fill(claims, 0);
            for (auto const [stratum, rows] : problem_.units().portions(unit)) {
                double const weight = rows * stratum_weight(problem_, stratum);
                for (std::size_t part = 0; part < claims.size(); ++part) {
                    double const due = rows * shares(stratum, part);
                    total_arrears[part] += due;
                    arrears(stratum, part) += due;
                    claims[part] += weight * arrears(stratum, part);
                }
            }
            std::ranges::transform(claims, total_arrears, claims.begin(),
                                   [&](double claim, double rows) { return claim + size * rows; });
            auto const part = static_cast<Part>(std::ranges::max_element(claims) - claims.begin());
            labels[unit] = part;
            total_arrears[part] -= size;
            for (auto const [stratum, rows] : problem_.units().portions(unit)) {
                arrears(stratum, part) -= rows;
                held_(stratum, part) += rows;
            }
            if (i % units_per_report == 0) {
                report_progress(problem_.task().execution, 0);
            }
        }
    }

private:
    /// The fraction of each stratum's rows in the batch that each part should get.
    Matrix<double> shares_of(std::span<Unit const> batch) {
        for (Unit const unit : batch) {
            for (auto const [stratum, rows] : problem_.units().portions(unit)) {
                dealt_[stratum] += rows;
            }
        }
        Matrix<double> shares(held_.rows(), held_.columns());
        for (std::size_t stratum = 0; stratum < shares.rows(); ++stratum) {
            auto const quotas = problem_.quotas().row(stratum);
            auto const free_rows = static_cast<double>(std::reduce(quotas.begin(), quotas.end()));
            double const done = dealt_[stratum] / std::max(1.0, free_rows);
            auto const needs = shares.row(stratum);
            std::ranges::transform(
                quotas, held_.row(stratum), needs.begin(), [&](auto quota, auto held) {
                    return std::max(0.0, done * static_cast<double>(quota) - held);
                });
            double const total = std::accumulate(needs.begin(), needs.end(), 0.0);
            for (double& need : needs) {
                need /= std::max(1.0, total);
            }
        }
        return shares;
    }

    Problem const& problem_;
    Matrix<double> held_;
    std::vector<double> dealt_;
};

}  // namespace

double overlap(Problem const& problem, Unit a, Unit b) {
    Units const& units = problem.units();
    auto sum = static_cast<double>(units.size(a) * units.size(b));
    auto const others = units.portions(b);
    auto other = others.begin();
    for (auto const [stratum, rows] : units.portions(a)) {
        while (other != others.end() && other->stratum < stratum) {
            ++other;
        }
        if (other != others.end() && other->stratum == stratum) {
            sum += stratum_weight(problem, stratum) * rows * other->rows;
        }
    }
    return sum;
}

void pack_units(Problem const& problem, std::span<Unit const> order, Labels& labels) {
    std::map<std::size_t, std::vector<Unit>, std::greater<>> batches;
    for (Unit const unit : order) {
        if (labels[unit] == unassigned) {
            batches[std::bit_floor(problem.units().size(unit))].push_back(unit);
        }
    }
    Packer packer(problem);
    for (auto const& [size, batch] : batches) {
        packer.deal(batch, labels);
    }
}

}  // namespace epitome::detail
