#include "io/parquet.hpp"
#include "io/sample_file.hpp"

#include <arrow/api.h>
#include <arrow/compute/api_vector.h>
#include <arrow/io/file.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "arrow_columns.hpp"
#include "core/text.hpp"
#include "io/labels_file.hpp"

namespace epitome::io {
namespace {

void written(arrow::Status const& status) {
    if (!status.ok()) {
        throw EnvironmentError("cannot write Parquet: " + status.message());
    }
}

template <class T>
T written(arrow::Result<T> result) {
    written(result.status());
    return std::move(result).ValueUnsafe();
}

class ParquetWriter {
public:
    ParquetWriter(OutputFile const& file, std::shared_ptr<arrow::Schema> schema)
        : schema_(std::move(schema)),
          sink_(written(arrow::io::FileOutputStream::Open(file.temporary_path()))),
          writer_(written(parquet::arrow::FileWriter::Open(
              *schema_, arrow::default_memory_pool(), sink_,
              parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build(),
              parquet::ArrowWriterProperties::Builder().store_schema()->build()))) {}

    /// Writes a row group, unless it would be empty.
    void write(arrow::ChunkedArrayVector columns) {
        if (auto const table = arrow::Table::Make(schema_, std::move(columns));
            table->num_rows() > 0) {
            written(writer_->WriteTable(*table, table->num_rows()));
        }
    }

    void close() {
        written(writer_->Close());
        written(sink_->Close());
    }

private:
    std::shared_ptr<arrow::Schema> schema_;
    std::shared_ptr<arrow::io::FileOutputStream> sink_;
    std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

/// The values of `count` rows, from `first` on.
template <class Builder, class ValueOf>
std::shared_ptr<arrow::ChunkedArray> built(std::size_t first, std::size_t count,
                                           ValueOf const& value_of) {
    Builder builder;
    for (std::size_t row = first; row < first + count; ++row) {
        std::optional const value = value_of(row);
        written(value ? builder.Append(*value) : builder.AppendNull());
    }
    return std::make_shared<arrow::ChunkedArray>(written(builder.Finish()));
}

/// For each part, the positions of its rows among the `count` from `first` on.
arrow::ArrayVector rows_by_part(RowParts const& parts, std::size_t first, std::int64_t count) {
    std::vector<arrow::Int64Builder> builders(parts.sizes.size());
    for (std::int64_t row = 0; row < count; ++row) {
        if (Part const part = parts.part_of(first + row); part != unassigned) {
            written(builders[part].Append(row));
        }
    }
    arrow::ArrayVector positions;
    for (auto& builder : builders) {
        positions.push_back(written(builder.Finish()));
    }
    return positions;
}

class ParquetTable final : public TableFile {
public:
    ParquetTable(Path const& path, CellOptions options)
        : name_(path.string()),
          options_(std::move(options)),
          reader_(checked(parquet::arrow::OpenFile(checked(arrow::io::ReadableFile::Open(name_)),
                                                   arrow::default_memory_pool()))) {
        if (!reader_->GetSchema(&schema_).ok() || schema_->num_fields() == 0) {
            throw InputError({name_}, "it has no columns that can be read");
        }
    }

    NamedTable read(Selection const& selection, Execution const& execution) override {
        return read_all_pieces(selection, execution);
    }

    TablePieces pieces(PieceShare share) override {
        TablePieces pieces{.name = name_, .cells = options_};
        for (auto const& name : schema_->field_names()) {
            // pandas stores an unnamed index so.
            pieces.headings.push_back({name == "__index_level_0__" ? "Unnamed: 0" : name});
        }
        auto const places = pieces.places = share.places(reader_->num_row_groups());
        pieces.read = [this, places](std::size_t piece, std::span<CellOptions const> options) {
            Table table;
            for (auto const& cells : row_group(static_cast<int>(places[piece]))) {
                table.push_back(column_of_arrow(*cells, options[table.size()]));
            }
            return table;
        };
        pieces.location_of = [this](std::size_t, std::size_t) { return Location{name_}; };
        return pieces;
    }

    [[nodiscard]] std::vector<Remark> remarks() const override {
        std::vector<Remark> remarks;
        for (auto const& field : schema_->fields()) {
            if (arrow::is_nested(field->type()->id())) {
                remarks.push_back(
                    {fmt::format("column {} holds lists or records, which are read as "
                                 "text. Give each of their values a column",
                                 excerpt(field->name()))});
            }
        }
        return remarks;
    }

    void write_parts(RowParts const& parts, std::deque<OutputFile>& files) override {
        std::deque<ParquetWriter> writers;
        for (auto const& file : files) {
            writers.emplace_back(file, schema_);
        }
        std::size_t row = 0;
        for (int group = 0; group < reader_->num_row_groups(); ++group) {
            auto const columns = row_group(group);
            auto const positions = rows_by_part(parts, row, columns.front()->length());
            row += columns.front()->length();
            for (std::size_t part = 0; part < writers.size(); ++part) {
                // Taking rows keeps a column's type, and the whole of its dictionary.
                auto own = columns;
                for (auto& cells : own) {
                    cells = written(arrow::compute::Take(cells, positions[part])).chunked_array();
                }
                writers[part].write(std::move(own));
            }
        }
        std::ranges::for_each(writers, &ParquetWriter::close);
    }

    void check_new_column(std::string const& heading) override {
        refuse_second_column(name_, schema_->field_names(), heading);
    }

    void write_with_column(OutputFile& file, std::string const& heading,
                           CellOfRow const& cell_of) override {
        ParquetWriter writer(file,
                             written(schema_->AddField(schema_->num_fields(),
                                                       arrow::field(heading, arrow::utf8()))));
        std::size_t first = 0;
        for (int group = 0; group < reader_->num_row_groups(); ++group) {
            auto columns = row_group(group);
            std::size_t const rows = columns.front()->length();
            columns.push_back(built<arrow::StringBuilder>(first, rows, cell_of));
            writer.write(std::move(columns));
            first += rows;
        }
        writer.close();
    }

    void write_sample(SampleWriter& sample) override {
        std::optional<ParquetWriter> writer;
        if (sample.writes_parquet) {
            auto fields = schema_->fields();
            for (auto const& heading : sample.headings) {
                fields.push_back(arrow::field(heading, arrow::float64()));
            }
            writer.emplace(sample.file, arrow::schema(fields));
        }
        for (int group = 0; group < reader_->num_row_groups(); ++group) {
            auto const drawn = sample.pass_rows(
                reader_->parquet_reader()->metadata()->RowGroup(group)->num_rows());
            std::size_t const count = drawn.places.size();
            if (count == 0) {
                continue;
            }
            auto const places =
                built<arrow::Int64Builder>(0, count, [&](auto i) { return drawn.places[i]; });
            auto columns = row_group(group);
            Table spelt;
            for (auto& cells : columns) {
                cells = written(arrow::compute::Take(cells, places)).chunked_array();
                spelt.push_back(writer ? Column() : column_of_arrow(*cells, {.stays_text = true}));
            }
            if (!writer) {
                sample.write_cells(spelt, {{}, drawn.chances});
                continue;
            }
            columns.push_back(
                built<arrow::DoubleBuilder>(0, count, [&](auto i) { return drawn.chances[i]; }));
            columns.push_back(built<arrow::DoubleBuilder>(
                0, count, [&](auto i) { return 1 / drawn.chances[i]; }));
            writer->write(std::move(columns));
        }
        if (writer) {
            writer->close();
        }
    }

private:
    template <class T>
    T checked(arrow::Result<T> result) const {
        if (!result.ok()) {
            throw InputError({name_}, "cannot read it as Parquet: " + result.status().message());
        }
        return std::move(result).ValueUnsafe();
    }

    [[nodiscard]] arrow::ChunkedArrayVector row_group(int group) const {
        return checked(checked(reader_->GetRecordBatchReader({group}))->ToTable())->columns();
    }

    std::string name_;
    CellOptions options_;
    std::unique_ptr<parquet::arrow::FileReader> reader_;
    std::shared_ptr<arrow::Schema> schema_;
};

}  // namespace

void require_parquet(Path const& /*path*/) {}

std::unique_ptr<TableFile> open_parquet(Path const& path, CellOptions const& options) {
    return std::make_unique<ParquetTable>(path, options);
}

void write_parquet_labels(OutputFile& file, RowParts const& parts,
                          std::vector<std::string> const& part_names, TableRows const& rows) {
    constexpr std::size_t rows_per_group = 1 << 20;
    arrow::FieldVector fields = {
        arrow::field("row", arrow::int64()),
        arrow::field("part", part_names.empty() ? arrow::int32() : arrow::utf8())};
    if (!rows.id_heading.empty()) {
        fields.push_back(arrow::field(rows.id_heading, arrow::utf8()));
    }
    ParquetWriter writer(file, arrow::schema(fields));
    auto const number_of = [&](std::size_t row) {
        Part const part = parts.part_of(row);
        return part == unassigned ? std::nullopt : std::optional(part);
    };
    auto const name_of = [&](std::size_t row) {
        auto const part = number_of(row);
        return part ? std::optional(part_names[*part]) : std::nullopt;
    };
    for (std::size_t first = 0; first < parts.rows(); first += rows_per_group) {
        std::size_t const count = std::min(rows_per_group, parts.rows() - first);
        arrow::ChunkedArrayVector columns = {
            built<arrow::Int64Builder>(first, count, std::identity()),
            part_names.empty() ? built<arrow::Int32Builder>(first, count, number_of)
                               : built<arrow::StringBuilder>(first, count, name_of)};
        if (!rows.id_heading.empty()) {
            columns.push_back(built<arrow::StringBuilder>(
                first, count, [&](std::size_t row) { return rows.ids[row]; }));
        }
        writer.write(std::move(columns));
    }
    writer.close();
}

}  // namespace epitome::io
