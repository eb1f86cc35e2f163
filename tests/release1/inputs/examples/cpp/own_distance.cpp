// The median of four rankings under a distance that epitome does not have.
#include <cmath>
#include <cstdlib>
#include <iostream>

#include "epitome/median/distance.hpp"

/// The Euclidean distance between the items' positions, as in Spearman's rho.
struct Spearman {
    double operator()(epitome::CorrespondenceView a, epitome::CorrespondenceView b) const {
        double sum = 0;
        for (std::size_t item = 0; item < a.size(); ++item) {
            double const move = a[item] - b[item];
            sum += move * move;
        }
        return std::sqrt(sum);
    }
};
static_assert(epitome::CorrespondenceDistance<Spearman>);

int main() try {
    auto const rankings = epitome::CorrespondenceSet::from_rows({
        {0, 1, 2, 3, 4, 5},
        {4, 0, 1, 2, 3, 5},
        {1, 2, 0, 5, 4, 3},
        {2, 4, 0, 1, 5, 3},
    });
    auto const result = epitome::median(rankings, Spearman{});
    std::cout << "SOD " << result.sod << ", and none is below " << result.lower_bound << '\n';
    return result.sod <= result.set_median_sod ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (std::exception const& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
