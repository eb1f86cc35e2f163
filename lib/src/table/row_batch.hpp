/// Encoded rows with all that a split needs of them, and their form in a bin.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "epitome/split/labels.hpp"
#include "geometry/point_block.hpp"

namespace epitome::detail {

/// Some of a table's rows, in the table's order. Each list is empty, or has its entries for each
/// row.
struct RowBatch {
    std::vector<Row> numbers = {};  ///< In the table.
    Matrix<float> own_points = {};
    Points lent_points = {};  ///< Serve in place of `own_points`, if they have rows.
    /// Hashes of the cells in use. One huge value can round the rest of a feature to one number, so
    /// the points would not tell which rows are equal.
    std::vector<std::uint64_t> fingerprints = {};
    std::vector<std::uint64_t> keys = {};    ///< As for `SplitOptions`.
    std::vector<std::uint64_t> groups = {};  ///< Hashes, which are equal for the rows of a group.
    /// The same for each further column of groups, until those are joined.
    std::vector<std::uint64_t> links = {};
    std::vector<std::int32_t> strata = {};
    Labels fixed = {};
    std::vector<std::vector<double>> targets = {};
    std::vector<double> order = {};
    Matrix<float> texts = {};  ///< A sketch of each column of free text.

    [[nodiscard]] std::size_t size() const { return numbers.size(); }
    [[nodiscard]] Points points() const {
        return lent_points.rows() > 0 ? lent_points : own_points.view();
    }
    /// A row without a group is one of its own.
    [[nodiscard]] std::uint64_t group_of(std::size_t i) const;
};

/// Which lists the batches of one table have.
struct RowFormat {
    std::size_t features = 0;
    std::size_t targets = 0;
    std::size_t links = 0;
    std::size_t texts = 0;  ///< The numbers of all sketches of a row.
    bool has_fingerprints = false;
    bool has_keys = false;
    bool has_groups = false;
    bool has_strata = false;
    bool has_fixed = false;
    bool has_order = false;

    [[nodiscard]] RowBatch batch_of(std::size_t rows) const;
    /// A copy of the rows at these places.
    [[nodiscard]] RowBatch gather(RowBatch const& batch, std::span<Row const> places) const;

    [[nodiscard]] std::size_t record_bytes() const;
    /// Writes a record of each row to where `room_for` its place says, unless that is null.
    void write(RowBatch const& batch, std::function<char*(std::size_t)> const& room_for) const;
    /// The rows of these records, in the table's order.
    [[nodiscard]] RowBatch read(std::span<char const* const> records) const;
    /// The same for records that follow each other.
    [[nodiscard]] RowBatch read(std::string_view records) const;
};

}  // namespace epitome::detail
