-- The 97.5% quantile of Student's t: from a table up to 5 degrees of freedom, then by its series.
create or replace macro student_t_975(degrees) as
case
    when degrees <= 5 then [12.706205, 4.302653, 3.182446, 2.776445, 2.570582][degrees]::double
    else 1.959964 + 2.372271 / degrees + 2.822499 / degrees ** 2 + 2.555850 / degrees ** 3
        + 1.589534 / degrees ** 4
end;
