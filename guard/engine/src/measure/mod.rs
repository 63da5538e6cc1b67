//! Step 3: measuring folders, and finding files that are equal or alike. Nothing here changes a file.

pub mod growth;
pub mod similar;
