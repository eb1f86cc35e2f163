/// The energy test for splits of whole groups, whose rows cannot be shuffled singly.
#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "epitome/core/random.hpp"
#include "score/measures/distance_matrix.hpp"
#include "score/measures/energy.hpp"

namespace epitome::detail {
namespace {

using RowsByPiece = std::vector<std::vector<Row>>;

std::size_t count_rows(RowsByPiece const& pieces, std::size_t most_each) {
    std::size_t rows = 0;
    for (auto const& piece : pieces) {
        rows += std::min(piece.size(), most_each);
    }
    return rows;
}

/// Random pieces, of which the largest are thinned. The parts play no role in the choice, so the
/// test keeps its level.
RowsByPiece sample_pieces(std::span<std::int32_t const> piece_of_row, Random& random) {
    constexpr std::size_t most_pieces = 1024;
    constexpr std::size_t most_rows = 4096;
    RowsByPiece pieces(std::ranges::max(piece_of_row) + 1);
    for (Row row = 0; row < piece_of_row.size(); ++row) {
        pieces[piece_of_row[row]].push_back(row);
    }
    random.shuffle(pieces);
    pieces.resize(std::min(pieces.size(), most_pieces));
    std::size_t most_each = most_rows;
    while (count_rows(pieces, most_each) > most_rows) {
        --most_each;
    }
    for (auto& piece : pieces) {
        random.shuffle(piece);
        piece.resize(std::min(piece.size(), most_each));
    }
    return pieces;
}

/// The sum of the distances between the rows of each two pieces.
Matrix<double> sums_between(Splits const& splits, RowsByPiece const& pieces) {
    std::vector<Row> rows;
    std::vector<std::size_t> owners;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        rows.insert(rows.end(), pieces[piece].begin(), pieces[piece].end());
        owners.resize(rows.size(), piece);
    }
    auto const distance = distance_matrix(gather(splits.points, rows));
    Matrix<double> sums(pieces.size(), pieces.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < rows.size(); ++j) {
            sums(owners[i], owners[j]) += distance(i, j);
        }
    }
    return sums;
}

/// The sum over the parts of their inner distances divided by their rows. The more the parts
/// differ, the less it is.
double spread_within(Matrix<double> const& sums, RowsByPiece const& pieces, LabelsView parts) {
    std::vector<std::size_t> sizes(std::ranges::max(parts) + 1);
    for (std::size_t piece = 0; piece < parts.size(); ++piece) {
        sizes[parts[piece]] += pieces[piece].size();
    }
    double spread = 0;
    for (std::size_t a = 0; a < parts.size(); ++a) {
        double inner = sums(a, a);
        for (std::size_t b = 0; b < a; ++b) {
            inner += parts[a] == parts[b] ? 2 * sums(a, b) : 0;
        }
        spread += inner / static_cast<double>(sizes[parts[a]]);
    }
    return spread;
}

}  // namespace

Figures energy_test_of_groups(Splits const& splits) {
    Random random(derive_key(splits.seed, "energy test"));
    auto const pieces = sample_pieces(splits.piece_of_row, random);
    auto const sums = sums_between(splits, pieces);
    auto const parts_in = [&](LabelsView labels) {
        Labels parts(pieces.size());
        std::ranges::transform(pieces, parts.begin(), [&](auto& rows) { return labels[rows[0]]; });
        return parts;
    };
    std::vector<double> by_chance(energy_test_shuffles);
    auto shuffled = parts_in(splits.labelings.front());
    for (double& spread : by_chance) {
        random.shuffle(shuffled);
        spread = spread_within(sums, pieces, shuffled);
    }
    Figures figures;
    for (auto const labels : splits.labelings) {
        constexpr double rounding = 1e-9;  // A tie must count, whatever the order of its sums.
        double const seen = (1 + rounding) * spread_within(sums, pieces, parts_in(labels));
        add_p_value(std::ranges::count_if(by_chance, [&](double s) { return s <= seen; }), figures);
    }
    figures.sample = fmt::format("{} random splits of {} groups, with {} rows", by_chance.size(),
                                 pieces.size(), count_rows(pieces, splits.rows()));
    return figures;
}

}  // namespace epitome::detail
