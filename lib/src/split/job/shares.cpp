#include "split/job/shares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "epitome/core/error.hpp"

namespace epitome::detail {
namespace {

/// Whether the last rows may have been enrolled by lot at these whole shares, which rounds the
/// sizes either way but meets the shares exactly after each full round.
bool were_enrolled_at(LabelsView earlier, std::vector<double> sizes,
                      std::span<double const> shares) {
    auto const rows = static_cast<std::size_t>(std::accumulate(sizes.begin(), sizes.end(), 0.0));
    auto const total = static_cast<std::size_t>(std::accumulate(shares.begin(), shares.end(), 0.0));
    auto part = earlier.rbegin();
    for (std::size_t left = rows % total; left > 0; ++part) {
        if (*part >= 0) {
            --sizes[*part];
            --left;
        }
    }
    std::size_t const rounds = rows / total;
    return std::ranges::equal(sizes, shares, [&](double size, double share) {
        return size == share * static_cast<double>(rounds);
    });
}

/// The smallest whole shares that round to `sizes`. With the sizes themselves as shares, each
/// extension would inherit the rounding of the one before, and the parts would drift apart.
std::vector<double> simplest_shares(LabelsView earlier, std::vector<double> const& sizes) {
    double const rows = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    constexpr double noise = 1e-6;
    std::vector<double> shares(sizes.size());
    std::vector<double> errors(sizes.size());
    for (std::size_t total = sizes.size(); total <= std::max<std::size_t>(100, sizes.size());
         ++total) {
        double const step = rows / static_cast<double>(total);
        std::ranges::transform(sizes, shares.begin(),
                               [&](double size) { return std::max(1.0, std::round(size / step)); });
        // Largest remainder leaves errors that are within one row of each other.
        std::ranges::transform(shares, sizes, errors.begin(),
                               [&](double share, double size) { return share * step - size; });
        auto const [least, most] = std::ranges::minmax(errors);
        if (std::accumulate(shares.begin(), shares.end(), 0.0) == static_cast<double>(total) &&
            (most - least <= 1 + noise ||
             (most < 1 && least > -1 && were_enrolled_at(earlier, sizes, shares)))) {
            return shares;
        }
    }
    return sizes;
}

}  // namespace

std::vector<double> shares_for_extension(LabelsView earlier, std::vector<double> asked) {
    auto const last = earlier.empty() ? unassigned : std::ranges::max(earlier);
    if (last >= (asked.empty() ? std::ssize(earlier) : std::ssize(asked))) {
        throw InputError(fmt::format("there is no part {}: parts count from 0", last));
    }
    if (!asked.empty()) {
        return asked;
    }
    std::vector<double> sizes(std::max(last + 1, 2));
    for (auto const part : earlier) {
        if (part >= 0) {
            ++sizes[part];
        }
    }
    if (auto const empty = std::ranges::find(sizes, 0); empty != sizes.end()) {
        throw InputError(fmt::format("part {} has no rows, so its share is unknown. Count the "
                                     "parts from 0, or give ",
                                     empty - sizes.begin()) +
                         mention("parts") + " or " + mention("folds"));
    }
    return simplest_shares(earlier, sizes);
}

std::string shares_warning(std::span<double const> shares, std::size_t rows) {
    if (shares.empty()) {
        return "";
    }
    double const total = std::accumulate(shares.begin(), shares.end(), 0.0);
    auto const [least, most] = std::ranges::minmax(shares);
    auto const is_near = [&](double whole) { return std::abs(total - whole) <= 0.011 * whole; };
    bool const are_fractions = most < 1;
    bool const are_counts_or_percent = least >= 10;
    // Equal numbers that nearly count the rows are more likely the sizes of plates than shares.
    if (auto const count = static_cast<double>(rows);
        are_counts_or_percent && !is_near(100) && total < count && count < 1.5 * total) {
        return fmt::format(
            "the shares add up to {:g}, but there are {} rows. They are taken as proportions, so "
            "each part gets more rows than its number. To set a limit, use allocate with a "
            "capacity",
            total, rows);
    }
    if (least == most || !(are_fractions || are_counts_or_percent) || is_near(1) || is_near(100) ||
        total == static_cast<double>(rows)) {
        return "";
    }
    return fmt::format(
        "the shares add up to {:g}, not to 1, 100 or the {} rows. They are taken as proportions, "
        "and every row gets a part",
        total, rows);
}

}  // namespace epitome::detail
