/// A sample's file, which holds the drawn rows with their chances and weights.
/// docs/reference/sample.md has the format.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "epitome/jobs/sample_job.hpp"
#include "io/files.hpp"

namespace epitome::io {

/// The headings of the two added columns: "probability" and "weight", but with "sample_" in front
/// where the frame has such a column of its own.
[[nodiscard]] std::array<std::string, 2> added_headings(Table const& frame);

/// Takes a frame's rows in order, from one file or several, and writes those of the sample.
class SampleWriter {
public:
    /// Refers to the file and the sample. Of `frame`, only the names count.
    SampleWriter(OutputFile& its_file, Path const& destination, Sample const& sample,
                 Table const& frame);

    /// Passes over one row, and gives its chance if it is drawn.
    [[nodiscard]] std::optional<double> pass_row() {
        bool const is_drawn = next_ < sample_.rows.size() && sample_.rows[next_] == row_;
        ++row_;
        return is_drawn ? std::optional(sample_.probabilities[next_++]) : std::nullopt;
    }

    struct Drawn {
        std::vector<std::size_t> places;  ///< Among the rows that were passed.
        std::vector<double> chances;
    };
    [[nodiscard]] Drawn pass_rows(std::size_t count);

    /// Whether a header is still due. Throws InputError if rows with another separator came before.
    [[nodiscard]] bool starts_with(char separator);
    /// One that names every column.
    [[nodiscard]] std::string header(char separator) const;
    /// The two added cells of a row.
    [[nodiscard]] static std::string cells_of(double chance, char separator, char decimal);

    /// Spells out rows that were not stored as text. Without places, all the cells are drawn.
    void write_cells(Table const& cells, Drawn const& drawn);

    OutputFile& file;
    bool writes_parquet;
    std::array<std::string, 2> headings;

private:
    Sample const& sample_;
    std::vector<std::string> names_;
    char own_separator_;
    char separator_ = 0;
    std::size_t row_ = 0;
    std::size_t next_ = 0;
};

}  // namespace epitome::io
