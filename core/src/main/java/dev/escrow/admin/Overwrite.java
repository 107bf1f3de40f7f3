package dev.escrow.admin;

/** What an import may replace, if a profile is no longer as it was exported. */
public enum Overwrite {
  /** Nothing: the profile is refused. */
  NOTHING,
  /** Plain updates, earlier imports and claims of mail, none of which involves anyone else. */
  UPDATES,
  /**
   * Also the profile's side of trades, receipts and mail. The other side stands, so this duplicates
   * or destroys whatever they moved.
   */
  TRANSACTIONS
}
