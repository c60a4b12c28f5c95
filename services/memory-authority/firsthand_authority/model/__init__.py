"""The store's records, ids, times and names, with no storage behind them."""
