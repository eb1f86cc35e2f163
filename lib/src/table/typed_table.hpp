/// A table whose columns' kinds are settled, as the encoder sees it: piece by piece. One in memory
/// and one that the ranks read from files then take the same steps, and give the same bits.
#pragma once

#include "epitome/core/execution.hpp"
#include "epitome/core/streaming.hpp"
#include "sharing/meeting.hpp"
#include "table/column_encoder.hpp"

namespace epitome::detail {

/// A slice of each column, all of the same rows. A column without a role has no cells.
using Piece = std::span<Slice const>;

class TypedTable {
public:
    TypedTable(TypedTable const&) = delete;
    TypedTable& operator=(TypedTable const&) = delete;
    virtual ~TypedTable() = default;

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::vector<Role> const& roles() const { return roles_; }
    [[nodiscard]] Streaming const& streaming() const { return streaming_; }

    /// The whole column, or a row for each of its distinct cells or for a sample of them. Numbers
    /// that are only a feature need have no rows.
    [[nodiscard]] virtual Column const& cells(std::size_t column) const = 0;
    [[nodiscard]] virtual CellCounts const& counts(std::size_t column) const = 0;

    /// Shows this rank's pieces in order. Throws CellError at a cell that does not fit its column.
    virtual void for_each(std::function<void(Piece)> const& visit,
                          Execution const& execution) const = 0;
    void for_each(std::function<void(Piece)> const& visit) const { for_each(visit, {}); }

    /// Of the cells that are present. It takes a pass. Collective.
    [[nodiscard]] KeyCounts count_values(std::size_t column) const;

    /// Runs `work`, and gives its InputError the table's name and the cell's line.
    void locating(std::function<void()> const& work) const;

protected:
    /// Refers to `streaming`.
    TypedTable(std::string name, Streaming const& streaming)
        : name_(std::move(name)), streaming_(streaming) {}

    /// Throws the error with its line, if that is known.
    virtual void throw_located(CellError const& error) const = 0;

    std::string name_;
    Streaming const& streaming_;
    std::size_t rows_ = 0;
    std::vector<Role> roles_;
};

/// One process, and no limit on its memory.
[[nodiscard]] Streaming const& alone();

/// A table in memory. It refers to what it is made from.
class HeldTable final : public TypedTable {
public:
    /// Throws InputError for a table that is empty or malformed, or that the selection does not
    /// fit.
    HeldTable(Table const& table, Selection const& selection);
    HeldTable(NamedTable const& table, Selection const& selection);
    /// A table of nothing but targets.
    explicit HeldTable(NamedTable const& targets);

    [[nodiscard]] Column const& cells(std::size_t column) const override {
        return (*columns_)[column];
    }
    [[nodiscard]] CellCounts const& counts(std::size_t /*column*/) const override { return none_; }
    void for_each(std::function<void(Piece)> const& visit,
                  Execution const& execution) const override;

private:
    void throw_located(CellError const& error) const override;
    void take_columns(Table const& table, Selection const& selection);
    void take_stream(RowStream const& stream, Selection const& selection);
    void read_distinct_cells();

    NamedTable const* source_ = nullptr;
    Table const* columns_ = &of_stream_;
    RowStream const* stream_ = nullptr;
    Table of_stream_;  ///< It has the cells of those columns whose distinct values count.
    CellCounts none_;
};

}  // namespace epitome::detail
