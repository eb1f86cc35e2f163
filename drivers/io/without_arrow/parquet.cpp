#include "io/parquet.hpp"

namespace epitome::io {
namespace {

[[noreturn]] void refuse_parquet(Path const& path) {
    throw InputError({path.string()},
                     "this epitome was built without Arrow, which Parquet needs. Use CSV, give the "
                     "Python package a frame from pandas.read_parquet, or build under conda as the "
                     "installation guide shows");
}

}  // namespace

void require_parquet(Path const& path) {
    refuse_parquet(path);
}

std::unique_ptr<TableFile> open_parquet(Path const& path, CellOptions const& /*options*/) {
    refuse_parquet(path);
}

void write_parquet_labels(OutputFile& /*file*/, RowParts const& /*parts*/,
                          std::vector<std::string> const& /*part_names*/,
                          TableRows const& /*rows*/) {
    refuse_parquet({});
}

}  // namespace epitome::io
