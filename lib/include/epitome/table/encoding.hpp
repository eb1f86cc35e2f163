/// Turns a table into the points that `split` and `score` take.
///
/// Text becomes one indicator per level. A missing number becomes its column's mean and sets an
/// indicator of its own. What is constant is dropped, and the rest is standardised in double
/// precision (divisor N), weighted, and narrowed to float. Text that identifies rows, text of very
/// many levels, an unnamed index and a running number are left out.
///
/// A row's bits and codes depend neither on the order of the rows nor on which overload read them.
/// The features are ordered by their columns' statistics, so that the order of the table's columns
/// counts only where these tie. Time is linear in the size of the result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "epitome/core/matrix.hpp"
#include "epitome/split/columns.hpp"
#include "epitome/table/named_table.hpp"
#include "epitome/table/table.hpp"

namespace epitome {

/// By the columns' names, checksums of their cells in some of a table's first `rows` rows.
struct RowPlaces {
    std::size_t rows = 0;
    std::map<std::string, std::uint64_t> sums = {};
};

/// Whether most of the columns that both have differ, as they do once rows are sorted or deleted.
[[nodiscard]] bool have_moved(RowPlaces const& then, RowPlaces const& now);

/// Columns are given by name or, failing that, by position from 1.
struct Selection {
    std::vector<std::string> columns = {};  ///< If not empty, only these are features.
    std::vector<std::string> ignore = {};
    /// Get an indicator per distinct cell, be they numbers or text that would be left out.
    std::vector<std::string> categorical = {};
    /// Factors for a column's standardised values. The default is 1, and 0 ignores the column.
    std::vector<std::pair<std::string, double>> weights = {};

    /// Is no feature unless `columns` lists it. Its missing cells form one group, unless freed.
    /// With several columns, divided by commas, rows that share a value in any stay together.
    std::string group = {};
    /// Stays a feature. Each value is a stratum, or each of up to 20 quantile ranges if most rows
    /// have a number of their own. Several columns, divided by commas, give their combinations.
    std::string stratify = {};
    /// Names the rows, and is no feature.
    std::string id = {};
    /// Rows with one value belong in different parts, and a missing cell binds no row. It is no
    /// feature.
    std::string apart = {};
    /// Whether each row whose group is missing is a group of its own.
    bool frees_blank_groups = false;
    /// What a model is to predict. These are no features.
    std::vector<std::string> target = {};
    /// Whether rows are compared by their angle. The columns are then not standardised; each row is
    /// scaled to length 1, and the features describe the rows so scaled.
    bool uses_cosine = false;
    /// If the indicators of the columns with more than 16 levels would take over 128 MB, each such
    /// column becomes one feature instead, which `split` must be given as a `LevelColumn`.
    bool keeps_level_codes = false;
    /// Numbers or dates in which the parts follow one another. It stays a feature.
    std::string order = {};
    /// Whether a column that only counts the rows is a feature, as it is if `columns` lists it.
    bool keeps_running_numbers = false;
    /// Whether a feature with a faulty or infinite cell is left out with a warning, and is no
    /// error.
    bool skips_faulty_columns = false;
    /// A table whose first rows have moved from these places is refused.
    RowPlaces earlier_places = {};
};

/// How a reader must take the cells of each column of `table`, of which only the names count.
/// Throws InputError if the selection names a column that the table lacks.
[[nodiscard]] std::vector<CellOptions> cell_options_for(Table const& table,
                                                        Selection const& selection,
                                                        CellOptions const& usual);

/// How a column of the table was read.
struct ColumnReport {
    enum class Use {
        used,
        ignored,
        group,
        empty,
        constant,
        identifier,
        many_levels,
        index,
        apart,
        target,
        running_number,
        faulty
    };

    std::string name;  ///< The position from 1, if the column has no name.
    Column::Kind kind = Column::Kind::number;
    Use use = Use::used;
    std::size_t missing = 0;
    std::size_t levels = 0;    ///< Distinct values of text, groups and strata.
    std::size_t features = 0;  ///< Columns of the encoded matrix.
    double weight = 1;
};

/// Such as "text, 3 levels, 2 missing" or "left out: constant".
[[nodiscard]] std::string describe(ColumnReport const& column);

/// The same, for a front end to word.
[[nodiscard]] Message description_of(ColumnReport const& column);

/// A column of the encoded matrix, which holds weight · (value − mean) / deviation.
struct Feature {
    enum class Kind { value, is_missing, is_level, level_code };

    std::size_t column = 0;  ///< Index into the table's columns.
    Kind kind = Kind::value;
    std::string level = {};
    double mean = 0;
    double deviation = 1;
};

struct EncodedTable {
    Matrix<float> points;
    std::vector<Feature> features;  ///< Those of one column are adjacent.
    std::vector<ColumnReport> columns;

    /// For `SplitOptions`: empty, or per row the rank of its value among the distinct ones.
    std::vector<std::int32_t> groups;
    std::vector<std::int32_t> strata;

    std::vector<std::string> warnings;
};

/// For `SplitOptions`, the features that `Selection::keeps_level_codes` has left as codes.
[[nodiscard]] std::vector<LevelColumn> level_columns_of(EncodedTable const& table);

/// Throws CellError for an infinite value or a column's fault, and InputError for a table without
/// rows or a selection that does not fit it.
[[nodiscard]] EncodedTable encode(Table const& table, Selection const& selection = {});

/// Reads the stream three times, and holds little more than the result.
[[nodiscard]] EncodedTable encode(RowStream const& stream, Selection const& selection = {});

/// The same, but an error names the table and the line, and the reader's and the encoder's warnings
/// are appended to `warnings` instead of to the result.
[[nodiscard]] EncodedTable encode(NamedTable const& table, Selection const& selection,
                                  std::vector<Message>& warnings);

}  // namespace epitome
