#include "geometry/row_order.hpp"

#include <bit>
#include <numeric>

#include "core/key_sort.hpp"
#include "core/parallel.hpp"
#include "epitome/core/random.hpp"

namespace epitome {
namespace detail {
namespace {

constexpr std::size_t rows_per_hashing = 4096;

std::vector<std::uint32_t> hash_rows(Points points, std::uint64_t seed,
                                     Execution const& execution) {
    std::vector<std::uint32_t> hashes(points.rows());
    parallel_for(points.rows() / rows_per_hashing + 1, execution, [&](std::size_t task, int) {
        std::size_t const end = std::min(points.rows(), (task + 1) * rows_per_hashing);
        for (std::size_t row = task * rows_per_hashing; row < end; ++row) {
            hashes[row] = static_cast<std::uint32_t>(hash_row(points.row(row), seed));
        }
    });
    return hashes;
}

/// Sorts by hash, then by value, then as `copies` says.
void sort_bucket(Points points, std::span<std::uint32_t const> hashes, CopyOrder copies,
                 std::span<Row> rows) {
    std::vector<Keyed> keys(2 * rows.size());
    std::ranges::transform(rows, keys.begin(), [&](Row row) { return Keyed{hashes[row], row}; });
    sort_by_key(std::span(keys).first(rows.size()), std::span(keys).last(rows.size()));
    std::ranges::transform(std::span(keys).first(rows.size()), rows.begin(), &Keyed::value);
    auto const by_value = [&](Row a, Row b) {
        return std::ranges::lexicographical_compare(points.row(a), points.row(b));
    };
    for (std::size_t first = 0, last = 0; first < rows.size(); first = last) {
        while (last < rows.size() && keys[last].key == keys[first].key) {
            ++last;
        }
        auto const tied = rows.subspan(first, last - first);
        if (copies == CopyOrder::shuffled) {
            Random(keys[first].key).shuffle(tied);
        }
        if (!std::ranges::is_sorted(tied, by_value)) {
            std::ranges::stable_sort(tied, by_value);
        }
    }
}

}  // namespace

std::uint64_t hash_row(std::span<float const> row, std::uint64_t seed) {
    std::uint64_t hash = mix_bits(seed + golden_gamma);
    for (float const value : row) {
        // Adding 0 turns -0 into 0.
        hash = (std::rotl(hash, 29) ^ std::bit_cast<std::uint32_t>(value + 0.0F)) * golden_gamma;
    }
    return mix_bits(hash);
}

std::vector<Row> content_order(Points points, std::uint64_t seed, Execution const& execution,
                               CopyOrder copies) {
    auto const hashes = hash_rows(points, seed, stage_of(execution, 0, 0.3));
    std::size_t const buckets = points.rows() / 256 + 1;
    auto const bucket_of = [&](std::uint32_t hash) { return hash * buckets >> 32; };
    std::vector<std::size_t> starts(buckets + 1);
    for (auto const hash : hashes) {
        ++starts[bucket_of(hash)];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Row> order(points.rows());
    for (auto row = static_cast<Row>(points.rows()); row-- > 0;) {
        order[--starts[bucket_of(hashes[row])]] = row;
    }
    parallel_for(buckets, stage_of(execution, 0.3, 1), [&](std::size_t bucket, int) {
        sort_bucket(points, hashes, copies,
                    std::span(order).subspan(starts[bucket], starts[bucket + 1] - starts[bucket]));
    });
    return order;
}

}  // namespace detail

}  // namespace epitome
